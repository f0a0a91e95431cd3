import { ModelTable } from "../experiment/model_table.ts";
import { makePlan } from "../experiment/plan.ts";
import { asTask, checkCasePlan, withCaseArms } from "../experiment/recompact/plan.ts";
import { withLoggedStrategies } from "../experiment/recompact/strategies.ts";
import type { ArmConfig, Config } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, environment, extensionsFor } from "./config.ts";
import { CASE_BUDGET } from "./flags.ts";
import { launch, newRun } from "./launch.ts";
import { caseLaunch, casesIn } from "./recompact_cases.ts";
import { incidentCase, saveCases } from "./recompact_save.ts";
import { resume } from "./resume.ts";
import { narrowScope } from "./scope.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values, operands, signal } = invocation;
  if (values.resume) return await resume(String(values.resume), invocation);
  if (operands.length === 0) throw new UsageError("Name logs or saved cases, such as: recompact ~/.claude/projects");
  if (values.incident && !values.save) throw new UsageError("--incident chooses what to save. Add --save DIR");
  const given = configOf(values, { context_budget: [CASE_BUDGET], runs: 1 });
  const budget = Math.max(...given.context_budget!);
  if (values.save) {
    narrowScope({});
    const sources = values.incident
      ? [await incidentCase(operands, Number(values.incident))]
      : await casesIn(operands, { budget, signal });
    await saveCases(sources, String(values.save));
    return 0;
  }

  const extensions = await extensionsFor(given);
  const sources = await casesIn(operands, { budget, signal });
  const hasModel = namesModel(given);
  const hasLogged = sources.some(({ kind }) => kind === "logged");
  // With no model there is nothing to wait for, and one conversation at a time takes the least memory.
  const config = {
    ...withCaseArms(given, { hasModel, hasLogged }),
    tasks: [...operands],
    ...!hasModel && { concurrency: 1 },
  };
  const tasks = sources.map(asTask);
  const plan = await makePlan(config, {
    tasks,
    extensions: withLoggedStrategies(extensions),
    table: new ModelTable(hasModel ? environment() : undefined),
    cases: { budget, next_step: values.next_step === true },
  });
  checkCasePlan(plan);
  const access = accessOf(values, config);
  const cases = caseLaunch(sources, { plan, invocation });
  return await launch({ ...newRun(plan, { values, config }), tasks, access, extensions, cases }, invocation);
}

/** HARNESSLAB_BACKEND does not count: logs go to a provider only if this command or its config says so. */
function namesModel({ backend, arms = [] }: Config): boolean {
  return [backend, ...arms.map((arm: ArmConfig) => arm.backend)].some((name) => name && name.toLowerCase() !== "mock");
}
