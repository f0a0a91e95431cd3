import { firstSteps } from "../experiment/journal.ts";
import { planOf } from "../experiment/plan.ts";
import { episodeId, Store } from "../experiment/store.ts";
import { UsageError } from "../input/errors.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { backendFrom, extensionsFor } from "./config.ts";
import { launch } from "./launch.ts";
import { requireTrace, storedConfig, storedEpisode, storedTasks } from "./stored.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values } = invocation;
  const { results, record } = storedEpisode(invocation);
  if (!record) throw new UsageError("Name the episode to fork: --episode TASK.ARM.RUN");
  const { plan: source, folder } = results;
  const events = requireTrace(record, results);
  const last = events.filter((event) => event.type === "message" && event.message.role === "assistant").length - 1;
  const step = Number(values.step);
  if (!Number.isInteger(step) || step < 0 || step > last) {
    throw new UsageError(`Give --step, from 0 to ${last}: the steps to keep before the arms part`);
  }

  const { rules, variants, inject_error } = source.arms.find(({ name }) => name === record.arm)!;
  if (variants || inject_error) {
    throw new UsageError(
      `The arm "${record.arm}" changed or blocked calls in ways that a fork cannot repeat. Fork an arm with no variants or injected error`,
    );
  }

  const { backend, model, base_url, simulated } = source;
  const { config, endpoint, key } = backendFrom(values, {
    ...storedConfig(source, folder),
    shard: undefined,
    backend,
    model,
    ...!simulated && { base_url },
  });
  const access = accessOf(values, config);
  const names = values.tasks ? config.tasks : undefined;
  const tasks = await storedTasks({ ...source, tasks: source.tasks.filter(({ name }) => name === record.task) }, {
    folder,
    access,
    names,
  });
  const extensions = await extensionsFor(config);
  // With one task, the only question that can be asked is about this one.
  const settings = { ...config, within_task: true };
  const plan = {
    ...planOf(settings, { endpoint, tasks, extensions, granted: access }),
    fork: { episode: episodeId(record), step, lead: firstSteps(events, step) },
  };

  if (plan.arms.some((arm) => arm.inject_error)) {
    throw new UsageError(
      "A fork cannot inject an error, since it could fall in the steps that are kept. Leave that arm out",
    );
  }
  const odd = plan.arms.find((arm) => arm.rules !== rules);
  if (odd) {
    throw new UsageError(
      `In that episode the rules were ${rules}, and the arm "${odd.name}" differs. Leave it out with --strategies`,
    );
  }
  return await launch(
    { plan, tasks, access, extensions, key, store: () => Store.create(plan, config.out) },
    invocation,
  );
}
