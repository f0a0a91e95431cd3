/** A trace file: one JSON line for each event of an episode. It grows in step with the episode. */
import type { Message } from "../agent/messages.ts";
import { UsageError } from "../input/errors.ts";
import { readJsonLines } from "../input/json.ts";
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

export function readTrace(path: string): TraceEvent[] {
  const history: Message[] = [];
  return readJsonLines(path).map(({ value }) => {
    const event = value as TraceEvent;
    if (event.type === "episode" && event.version !== 1) {
      throw new UsageError(`${path}: is not of a version that this harnesslab reads. Upgrade it`);
    }
    if (event.type === "message") history.push(event.message);
    if (event.type !== "rewrite") return event;
    return {
      ...event,
      view: event.view.map((item: Message | number) => typeof item === "number" ? history[item]! : item),
    };
  });
}
