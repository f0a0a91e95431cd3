import { ModelTable } from "../experiment/model_table.ts";
import { makePlan } from "../experiment/plan.ts";
import { withDefaults } from "../experiment/settings.ts";
import type { Keys } from "../models/keys.ts";
import { ResultFolder } from "../results/store.ts";
import { loadTasks } from "../task/load.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, environment, extensionsFor, keysFrom } from "./config.ts";
import { launch } from "./launch.ts";
import { resume } from "./resume.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values } = invocation;
  if (values.resume) return await resume(String(values.resume), invocation);
  const config = configOf(values);
  const access = accessOf(values, config);
  const tasks = await loadTasks(withDefaults(config).tasks, { tags: config.tags, skip: config.skip, ...access });
  const extensions = await extensionsFor(config);
  const plan = await makePlan(config, { tasks, extensions, table: new ModelTable(environment()), granted: access });
  const keys = (): Keys => keysFrom(plan.models, { values, config });
  const store = (): Promise<ResultFolder> => ResultFolder.create(plan, config.out);
  return await launch({ plan, tasks, access, extensions, keys, store }, invocation);
}
