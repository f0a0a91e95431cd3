/** The fixed conversation of the cache experiment, and the ways of sending it. */
import type { Message } from "../agent/messages.ts";
import type { ToolSpec } from "../agent/seams.ts";
import { SUMMARY_PROMPT } from "../context/summarise.ts";
import { draw } from "../math/random.ts";

export interface CacheRequest {
  readonly purpose: "agent" | "summary";
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
}

interface Script {
  readonly system: string;
  readonly tools: readonly ToolSpec[];
  readonly nonce: string;
  /** What each step reads. */
  readonly notes: readonly string[];
  /** Steps finished before this request. */
  readonly done: number;
}

const KEPT = 2;
const BATCH = 5;
const WORDS = "order total customer invoice line price amount stock report value item count date region tax rate".split(
  " ",
);
const TASK: Message = { role: "user", content: "Read the project's notes one by one, then say which mention tax." };
const SUMMARY = "The user wants to know which of the project's notes mention tax. Each note read so far mentions it. "
  .repeat(4);

/** The characters that one step reads of a text of the user's. */
export const NOTE_LENGTH = 1200;

export function generatedNote(number: number): string {
  const word = (line: number, index: number): string => WORDS[Math.floor(draw(number, line, index) * WORDS.length)]!;
  const line = (n: number): string =>
    `The ${word(n, 0)} of each ${word(n, 1)} must match the ${word(n, 2)} on the ${word(n, 3)} before it is saved.`;
  return Array.from({ length: 14 }, (_, n) => line(n)).join("\n");
}

/** Plain messages stand for tool traffic, because DeepSeek does not support calls that its model did not make. */
function step({ notes }: Script, { number, cleared }: { number: number; cleared: boolean }): Message[] {
  return [
    { role: "assistant", content: `I will read note ${number}.`, reasoning: "", calls: [] },
    { role: "user", content: cleared ? "[Cleared to save space.]" : `Note ${number}:\n${notes[number - 1]}` },
  ];
}

/** `from` is the first step shown, and steps up to `cleared` have lost their result. */
function prompt(script: Script, { top = "", lead = TASK, from = 1, cleared = 0, to = script.done } = {}): CacheRequest {
  const steps = Array.from(
    { length: to - from + 1 },
    (_, index) => step(script, { number: from + index, cleared: from + index <= cleared }),
  );
  const system: Message = { role: "system", content: `[${script.nonce}]\n${top}${script.system}` };
  return { purpose: "agent", messages: [system, lead, ...steps.flat()], tools: script.tools };
}

function followedBy(prompt: CacheRequest, content: string): CacheRequest {
  return { ...prompt, messages: [...prompt.messages, { role: "user", content }] };
}

const clock = ({ done }: Script): string =>
  `The time is ${new Date(Date.UTC(2026, 0, 1, 9, 0, done * 7)).toISOString()}.\n`;
/** The steps that the batches so far have dealt with. */
const batched = (done: number): number => Math.max(0, done - done % BATCH - KEPT);

function summarised(script: Script, through: number, to = script.done): CacheRequest {
  const lead: Message = { role: "user", content: `Summary of notes 1 to ${through}: ${SUMMARY}` };
  return prompt(script, through === 0 ? { to } : { lead, from: through + 1, to });
}

/** Each gives the requests that its setup makes for one step. */
export const CACHE_ARMS: Readonly<Record<string, (script: Script) => CacheRequest[]>> = {
  stable: (script) => [prompt(script)],
  clock_top: (script) => [prompt(script, { top: clock(script) })],
  clock_end: (script) => [followedBy(prompt(script), clock(script))],
  shuffled_tools(script) {
    const rank = ({ name }: ToolSpec): number => draw(name, script.done);
    return [prompt({ ...script, tools: script.tools.toSorted((a, b) => rank(a) - rank(b)) })];
  },
  clear_every_step: (script) => [prompt(script, { cleared: script.done - KEPT })],
  clear_batched: (script) => [prompt(script, { cleared: batched(script.done) })],
  summarise(script) {
    const before = batched(script.done - 1);
    const now = batched(script.done);
    const ask = followedBy(summarised(script, before, now), SUMMARY_PROMPT);
    return [...now > before ? [{ ...ask, purpose: "summary" as const }] : [], summarised(script, now)];
  },
};
