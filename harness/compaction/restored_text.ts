/** The text that gives an agent the user's words back after a compaction. Each way to restore them calls this. */
import { isSummary, type Message } from "../agent/messages.ts";
import { RESTORED_TAG, typedText } from "../text/typed_text.ts";
import { chooseMessages, type Numbered, quote } from "./choose_messages.ts";
import type { Files, Past } from "./past.ts";

export interface RestoreOptions {
  /** The context that the compaction left, if the agent shows it. */
  readonly kept?: readonly Message[] | undefined;
  /** Where the agent can read the whole conversation. */
  readonly log?: string | undefined;
  /** In characters. */
  readonly limit?: number;
}

/** Of more than 10,000 characters, Claude Code shows its model only the start. */
export const RESTORED_LIMIT = 8000;

const INTRODUCTION = "This conversation was compacted. Below are past messages from the user, quoted from its log, " +
  "oldest first. They are a record, and not new requests: most are already done. " +
  "A later message overrides an earlier one.";
const MAX_FILES = 10;
/** A model chose these names, perhaps after it read a stranger's text. So only what looks like a path gets in. */
const PLAIN_PATH = /^(?=.{1,200}$)[^\s\p{C}<>"`]+( [^\s\p{C}<>"`]+){0,3}$/u;
/** A message must not end our block, or the one that an agent puts around it. */
const CLOSING_TAG = new RegExp(`</(?=${RESTORED_TAG}|system-reminder)`, "gi");
const MAX_RANGES = 8;

/** Empty if there is nothing to give back. */
export function restoredText(past: Past, { kept = [], log, limit = RESTORED_LIMIT }: RestoreOptions = {}): string {
  const all = withoutRepeats(past.messages);
  const isKept = keptTest(kept);
  const still = new Set(all.filter(({ text }) => isKept(text)));
  const missing = all.filter((message) => !still.has(message))
    .map(({ number, text }) => ({ number, text: text.replace(CLOSING_TAG, "<\\/") }));
  const files = fileLines(past, limit / 8);
  if (all.length === 0 || missing.length + files.length === 0) return "";

  const write = (quotes: readonly Numbered[], leftOut: number): string => {
    const facts = [...keptLine([...still]), `Messages that did not fit: ${leftOut}.`, ...files];
    if (log) facts.push(`The full log: ${log}`);
    return `<${RESTORED_TAG}>\n${INTRODUCTION}\n\n${quotes.map(quote).join("")}\n${
      facts.join("\n")
    }\n</${RESTORED_TAG}>`;
  };
  const room = limit - write([], missing.length).length;
  if (room < 0) return "";
  const chosen = chooseMessages(missing, room);
  return write(chosen, missing.length - chosen.length);
}

export function hasRestoredText(message: Message): boolean {
  return message.role === "user" && message.kind !== undefined && message.content.includes(`<${RESTORED_TAG}>\n`);
}

/** Of a message that was typed again, the last counts, since it overrides what came between. */
function withoutRepeats(messages: readonly string[]): Numbered[] {
  const numbers = new Map(messages.map((text, index) => [text, index + 1]));
  return [...numbers].map(([text, number]) => ({ number, text })).sort((a, b) => a.number - b.number);
}

/** In a summary a message must be a whole line or a whole quotation, since words around it may turn it around. */
function keptTest(kept: readonly Message[]): (text: string) => boolean {
  const users = kept.filter((message) => message.role === "user");
  const own = new Set(users.filter(({ kind }) => !kind).map(({ content }) => typedText(content)));
  const summary = users.filter(isSummary).map(({ content }) => content).join("\n");
  const lines = new Set(summary.split("\n").map((line) => line.replace(/^\s*([-*>]|\d+\.)\s+/, "").trim()));
  return (text) => own.has(text) || lines.has(text) || summary.includes(`"${text}"`);
}

/** The numbers tell the model which of those are later than the quoted ones. */
function keptLine(still: readonly Numbered[]): string[] {
  const ranges: [number, number][] = [];
  for (const { number } of still) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  const names = ranges.slice(-MAX_RANGES).map(([first, last]) => first === last ? first : `${first}-${last}`);
  const list = [...ranges.length > MAX_RANGES ? ["…"] : [], ...names].join(", ");
  return ranges.length > 0 ? [`Messages that are still in the conversation, and so not quoted: ${list}.`] : [];
}

function fileLines({ changed, read }: Files, room: number): string[] {
  const lines: string[] = [];
  let left = room;
  for (const [verb, paths] of [["changed", changed], ["read", read]] as const) {
    const shown: string[] = [];
    for (const path of paths.filter((path) => PLAIN_PATH.test(path)).slice(0, MAX_FILES)) {
      if (path.length > left) break;
      shown.push(`"${path}"`);
      left -= path.length;
    }
    if (shown.length > 0) lines.push(`Files that you last ${verb}: ${shown.join(", ")}`);
  }
  return lines;
}
