import type { Arm } from "../experiment/arms.ts";
import { planOf } from "../experiment/plan.ts";
import { UsageError } from "../input/errors.ts";
import { firstSteps } from "../results/journal.ts";
import { episodeId, ResultFolder } from "../results/store.ts";
import type { TraceEvent } from "../trajectory/trace.ts";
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

  const origin = source.arms.find(({ name }) => name === record.arm)!;
  if (origin.variants || origin.inject_error) {
    throw new UsageError(
      `The arm "${record.arm}" changed or blocked calls in ways that a fork cannot repeat. Fork an arm with no variants or injected error`,
    );
  }

  const { backend, model, base_url, simulated } = source;
  const { config, endpoint, key } = await backendFrom(values, {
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

  for (const arm of plan.arms) {
    const why = obstacle(arm, { origin, lead: plan.fork.lead });
    if (why) {
      throw new UsageError(`The arm "${arm.name}" cannot go on from there: ${why}. Leave it out with --strategies`);
    }
  }
  return await launch(
    { plan, tasks, access, extensions, key, store: () => ResultFolder.create(plan, config.out) },
    invocation,
  );
}

/** Why `arm` would not stand where it would have stood, had it taken the kept steps itself. */
function obstacle(arm: Arm, { origin, lead }: { origin: Arm; lead: readonly TraceEvent[] }): string | undefined {
  const tools = ({ tools = [], servers = {} }: Arm): string[] => [...tools, ...Object.keys(servers)];
  const lacking = tools(origin).find((name) => !tools(arm).includes(name));
  const answered = lead.some((event) =>
    event.type === "message" && event.message.role === "assistant" && !event.message.calls.length
  );
  if (arm.rules !== origin.rules) return `in that episode the rules were ${origin.rules}`;
  if (lacking) return `it lacks ${lacking}, which that episode had`;
  if (arm.inject_error) return "its error could fall in the steps that are kept";
  return arm.variants?.memory && answered ? "its memory would have missed the turns that are kept" : undefined;
}
