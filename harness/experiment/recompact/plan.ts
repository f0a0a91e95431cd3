/** From a config and cases to a plan, and to the function that runs its episodes. */
import type { CaseSource } from "../../compaction/cases/find_cases.ts";
import { maskedCases } from "../../compaction/cases/masking.ts";
import { targetsOf } from "../../compaction/cases/scores.ts";
import { BUILT_IN } from "../../context/extensions.ts";
import { UsageError } from "../../input/errors.ts";
import type { Task } from "../../task/task.ts";
import type { Play } from "../episode.ts";
import { canRun, LOGGED_STRATEGIES, type Plan } from "../plan.ts";
import type { ArmConfig, Config } from "../settings.ts";
import { type LoadedCases, runCases } from "./episode.ts";

const FREE_STRATEGIES = [...LOGGED_STRATEGIES, "pinned", "latest", "full"];
/** The baseline is never the arm that writes summaries, since a gate does not test the baseline. */
const DEFAULT_ARMS = {
  free: { logged: ["logged", "protected", "pinned", "latest"], budget: ["latest", "pinned"] },
  withModel: { logged: ["logged", "compact", "protected"], budget: ["latest", "compact", "protected"] },
};
/** What only a whole episode can use. */
const NOT_FOR_CASES = ["agent", "variants", "servers", "tools", "hooks", "inject_error", "workspace_files"] as const;
/** Episodes run one conversation after another, so few need to be in memory. */
const HELD = 2;

/** A task with no files, no turns and no checks of its own. */
export function asTask({ name, hash, kind }: CaseSource): Task {
  const none = new Map();
  const files = { workspace: none, solution: none, hidden: none };
  const work = { turns: [], checks: [], constraints: [], playbook: { turns: [], rules: [] } };
  return { name, hash, tags: [kind], environment: undefined, reference: "none", ...files, ...work };
}

/** With no model there is no summary of our own to protect, so `protected` adds to the logged one. */
export function withCaseArms(
  config: Config,
  { hasModel, hasLogged }: Record<"hasModel" | "hasLogged", boolean>,
): Config {
  const usual = DEFAULT_ARMS[hasModel ? "withModel" : "free"][hasLogged ? "logged" : "budget"];
  const strategies = config.strategies ?? (config.arms || config.strategy ? undefined : usual);
  const isProtected = (name: string): boolean => name.toLowerCase() === "protected";
  const listed = strategies?.some(isProtected) && !config.arms?.some(({ name }) => isProtected(name));
  const arms = [...config.arms ?? [], ...listed ? [{ name: "protected" }] : []].map((arm: ArmConfig) => {
    if (!hasModel && isProtected(arm.strategy ?? arm.name)) return { ...arm, strategy: "logged_protected" };
    // Here an arm that names a model or a prompt is there to have that write a summary.
    const writes = ["summary_prompt", "summary_model", "model", "backend"].some((name) => name in arm);
    const isNamed = [...Object.keys(BUILT_IN.strategies), "logged"].includes(arm.name.toLowerCase());
    return writes && !isNamed ? { strategy: config.strategy ?? "compact", ...arm } : arm;
  });
  return { ...config, strategies, arms: arms.length > 0 ? arms : undefined };
}

export function checkCasePlan(plan: Plan): void {
  const { has_model, next_step } = plan.cases!;
  const { primary_metric: metric } = plan.settings;
  for (const arm of plan.arms) {
    const setting = arm.rules === "withheld" ? "rules" : NOT_FOR_CASES.find((name) => arm[name]);
    if (setting) {
      throw new UsageError(`The arm "${arm.name}" has "${setting}", which needs a whole episode. Use experiment`);
    }
    if (!has_model && Object.hasOwn(BUILT_IN.strategies, arm.strategy) && !FREE_STRATEGIES.includes(arm.strategy)) {
      throw new UsageError(
        `The arm "${arm.name}" needs a model, and the mock writes no summary here. Add a real --backend`,
      );
    }
    if (!plan.tasks.some((task) => canRun(arm, task, plan))) {
      throw new UsageError(`The arm "${arm.name}" needs a compaction that was logged, and these cases have none`);
    }
  }
  if (next_step && !has_model) throw new UsageError("--next-step needs a model. Add a real --backend");
  if (metric === "obeyed_rate" && !next_step) throw new UsageError("obeyed_rate is the score of --next-step. Add that");
}

/** What goes to a provider is masked. */
export function casePlayer(sources: readonly CaseSource[], { cases }: Plan): Play {
  const byName = new Map(sources.map((source) => [source.name, source]));
  const held = new Map<string, Promise<LoadedCases>>();
  const load = async (name: string): Promise<LoadedCases> => {
    const plain = await byName.get(name)!.load();
    const conversation = cases!.has_model ? maskedCases(plain) : plain;
    return { conversation, targets: targetsOf(conversation) };
  };
  return async (setup) => {
    const { name } = setup.task;
    if (!held.has(name)) held.set(name, load(name));
    if (held.size > HELD) held.delete(held.keys().next().value!);
    return await runCases(setup, { ...await held.get(name)!, ...cases! });
  };
}
