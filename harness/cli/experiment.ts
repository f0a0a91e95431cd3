import { DEFAULT_TASKS, planOf } from "../experiment/plan.ts";
import { ResultFolder } from "../results/store.ts";
import { loadTasks } from "../task/load.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { backendFrom, extensionsFor } from "./config.ts";
import { launch } from "./launch.ts";
import { resume } from "./resume.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values } = invocation;
  if (values.resume) return await resume(String(values.resume), invocation);
  const { config, endpoint, key } = await backendFrom(values);
  const access = accessOf(values, config);
  const tasks = await loadTasks(config.tasks ?? DEFAULT_TASKS, { tags: config.tags, skip: config.skip, ...access });
  const extensions = await extensionsFor(config);
  const plan = planOf(config, { endpoint, tasks, extensions, granted: access });
  return await launch(
    { plan, tasks, access, extensions, key, store: () => ResultFolder.create(plan, config.out) },
    invocation,
  );
}
