/** From an agent's logs: whether the restored text followed its last compaction. */
import { isInProject, selectionOf } from "../analysis/selection.ts";
import { statOf } from "../sandbox/files.ts";
import { findLogFiles } from "../trajectory/sources/find.ts";
import { otherLogs, readLogs } from "../trajectory/sources/read.ts";
import { messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { latestCompaction, restoredAfter } from "./restored_at.ts";
import { hasRestoredText } from "./restored_text.ts";

export interface LastRun {
  readonly log: string;
  /** Of the compaction, in milliseconds since 1970. */
  readonly at: number | undefined;
  /** `waiting`: the agent has taken no step since. `needless`: it kept all that there was to restore. */
  readonly result: "restored" | "missing" | "waiting" | "needless";
}

/** Nothing if no conversation has a compaction. With a `project`, only those in it or below it count. */
export async function lastRun(
  paths: readonly string[],
  { project, signal }: { project: string | undefined; signal: AbortSignal },
): Promise<LastRun | undefined> {
  const { files } = findLogFiles(paths.filter((path) => statOf(path)));
  const others = otherLogs(files);
  const selection = selectionOf({ project });
  const dated = files.map((file) => ({ file, written: statOf(file.path)?.mtime?.getTime() ?? Infinity }));
  let last: LastRun | undefined;
  for (const { file, written } of dated.sort((a, b) => b.written - a.written)) {
    if (written < (last?.at ?? 0)) break;
    for await (const { file: path, log } of readLogs(file, { load: "totals", others })) {
      const isOurs = isInProject(log.project, selection);
      const run = isOurs ? runIn(log.trajectory) : undefined;
      if (run && (!last || (run.at ?? 0) > (last.at ?? 0))) last = { ...run, log: path };
    }
    signal.throwIfAborted();
  }
  return last;
}

function runIn(trajectory: Trajectory): Omit<LastRun, "log"> | undefined {
  const compaction = latestCompaction(trajectory);
  if (!compaction) return undefined;
  const { at, after, position, calls } = compaction;
  const later = trajectory.history.slice(position).map(({ item }) => item);
  if (messagesOf(trajectory, [...after, ...later]).some(hasRestoredText)) return { at, result: "restored" };
  if (!restoredAfter(trajectory, compaction, undefined)) return { at, result: "needless" };
  return { at, result: trajectory.calls.slice(calls).some(({ role }) => role === "agent") ? "missing" : "waiting" };
}
