/** A trace file: one JSON line for each event of an episode. It grows in step with the episode. */
import type { Message } from "../agent/messages.ts";
import type { EpisodeEvent } from "../task/events.ts";
import type { EpisodeKey } from "./record.ts";

export type TraceEvent =
  | (
    & { readonly type: "episode"; readonly version: 1; readonly nonce: string; readonly simulated: boolean }
    & EpisodeKey
  )
  | Exclude<EpisodeEvent, { type: "files" }>
  | { readonly type: "files"; readonly paths: readonly string[] }
  /** The final files against the starting ones. */
  | { readonly type: "diff"; readonly patch: string };

/** Makes a function that gives each event's line. In a rewrite, a number stands for that message of the history. */
export function traceEncoder(): (event: TraceEvent | EpisodeEvent) => string {
  const positions = new Map<Message, number>();
  return (event) => {
    let stored: unknown = event;
    if (event.type === "message") positions.set(event.message, positions.size);
    else if (event.type === "rewrite") {
      stored = {
        ...event,
        view: event.view.map((item) => positions.get(item) ?? item),
      };
    } else if ("changes" in event) stored = { type: "files", paths: event.changes.map(({ path }) => path) };
    return `${JSON.stringify(stored)}\n`;
  };
}
