/** Each start of an episode after an error is an attempt, with a trace and a line in episodes.jsonl of its own. */
import { join } from "node:path";
import { totalOf } from "../analysis/cost.ts";
import { episodeId, type EpisodeKey } from "../experiment/scheduler.ts";
import { UsageError } from "../input/errors.ts";
import { total } from "../math/totals.ts";
import { statOf } from "../sandbox/files.ts";
import { headerOf, isFinishedCall, type TraceEvent } from "../trajectory/events.ts";
import { readTrace } from "../trajectory/trace.ts";
import type { EpisodeRecord } from "./record.ts";

/** The trace's path inside the experiment's folder. */
export function traceName(key: EpisodeKey, attempt: number): string {
  return `traces/${episodeId(key)}${attempt > 1 ? `.attempt${attempt}` : ""}.jsonl`;
}

/**
 * Starts the trace `name` as a copy of the one that ended in `error`, so that it goes on like an episode that was cut
 * off. The copy appears whole or not at all, and from then on the totals count it in place of `error`.
 */
export function continueTrace(error: EpisodeRecord, { folder, name }: { folder: string; name: string }): void {
  const path = join(folder, name);
  if (statOf(path)) return;
  const source = join(folder, error.trace);
  const events = readIfWhole(source, error);
  const header = headerOf(events);
  if (!header || !events.some(isFinishedCall)) return;
  const text = Deno.readTextFileSync(source);
  const firstLine = JSON.stringify({ ...header, continues: error.trace });
  Deno.writeTextFileSync(`${path}.draft`, firstLine + text.slice(text.indexOf("\n")));
  Deno.renameSync(`${path}.draft`, path);
}

/** No events, unless the trace holds every call that `record` paid for. */
function readIfWhole(path: string, record: EpisodeRecord): TraceEvent[] {
  try {
    const events = readTrace(path);
    const recorded = total(events.flatMap((event) => event.type === "call" ? [event.reply.usage.prompt] : []));
    return recorded === totalOf(record.charges).usage.prompt ? events : [];
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}
