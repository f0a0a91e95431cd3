import { ModelTable } from "../experiment/model_table.ts";
import { makePlan } from "../experiment/plan.ts";
import { withDefaults } from "../experiment/settings.ts";
import { loadTasks } from "../task/load.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, environment, extensionsFor } from "./config.ts";
import { launch, newRun } from "./launch.ts";
import { resume } from "./resume.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values } = invocation;
  if (values.resume) return await resume(String(values.resume), invocation);
  const config = configOf(values);
  const access = accessOf(values, config);
  const tasks = await loadTasks(withDefaults(config).tasks, { tags: config.tags, skip: config.skip, ...access });
  const extensions = await extensionsFor(config);
  const plan = await makePlan(config, { tasks, extensions, table: new ModelTable(environment()), granted: access });
  return await launch({ ...newRun(plan, { values, config }), tasks, access, extensions }, invocation);
}
