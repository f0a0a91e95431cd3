import pLimit from "p-limit";
import { pick, UsageError } from "../input/errors.ts";
import { latest, requireTrace } from "../results/read.ts";
import { replay } from "../results/replay.ts";
import { needsOf } from "../runners/needs.ts";
import { prepareSandboxes, withRunContext } from "../runners/run_context.ts";
import { plural } from "../text/format.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, extensionsFor } from "./config.ts";
import { show, tell } from "./output.ts";
import { narrowScope } from "./scope.ts";
import { storedConfig, storedEpisode, storedTasks } from "./stored.ts";

export async function run(invocation: Invocation): Promise<number> {
  const { values, signal } = invocation;
  const { results, record } = storedEpisode(invocation);
  const { plan, folder } = results;
  const ownArms = plan.arms.filter(({ agent }) => !agent);
  const all = record ? [record] : latest(results);
  const own = all.filter(({ arm }) => ownArms.some(({ name }) => name === arm));
  const onlyOurs = "Only our own loop can be replayed, since an external agent's requests are its own";
  if (own.length === 0 && all.length > 0) throw new UsageError(onlyOurs);
  if (own.length < all.length) tell(`${onlyOurs}. ${plural(all.length - own.length, "episode")} left out.`);
  const records = own.filter(({ verdict }) => verdict !== "error");
  if (records.length === 0) {
    throw new UsageError("Only an episode that passed or failed can be replayed. Use --resume for the others");
  }
  const flags = configOf(values);
  const access = accessOf(values, { ...plan.config, ...flags });
  const needed = { ...plan, tasks: plan.tasks.filter(({ name }) => records.some(({ task }) => task === name)) };
  const tasks = await storedTasks(needed, { folder, access, names: flags.tasks, mayDiffer: true });
  const extensions = await extensionsFor(storedConfig(plan, folder));
  for (const { strategy } of ownArms) pick(extensions.strategies, strategy, "strategy");
  const { wiki } = plan.settings;
  narrowScope(needsOf(tasks, { ...access, extensions, wiki, arms: ownArms }));

  const replays = await withRunContext({ signal, extensions, wiki, ...access }, async (context) => {
    await prepareSandboxes(tasks, context);
    return await pLimit(4).map(
      records,
      (record) =>
        replay(record, {
          plan,
          context,
          task: tasks.find(({ name }) => name === record.task)!,
          events: requireTrace(record, results),
        }),
    );
  });
  signal.throwIfAborted();
  const items = replays.filter(({ same }) => !same).map(({ episode, step, difference }) =>
    `${episode}${step ? `, step ${step}` : ""}: ${difference}.`
  );
  const text = `${replays.length - items.length} of ${
    plural(replays.length, "episode")
  } replayed as recorded, with no model${plan.simulated ? " (simulated)" : ""}.`;
  show({
    json: values.json,
    data: { version: 1, replays },
    blocks: [{ text }, ...items.length > 0 ? [{ items }] : []],
  });
  return items.length > 0 ? 1 : 0;
}
