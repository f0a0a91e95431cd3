/**
 * The simulated agent. It has no memory: it reads its place in the work from the progress notes in the request, as a
 * model would, and knows a rule only if the request holds the rule's text.
 */
import { draw } from "../../math/random.ts";
import type { ChatMessage } from "../protocols/chat_format.ts";
import { withoutRestored } from "./agent_restored.ts";
import { branchesOf, type Choice, type PlannedCall, type Playbook } from "./playbook.ts";

export interface MockReply {
  readonly content: string;
  readonly calls: readonly PlannedCall[];
}

export interface DecisionInput {
  readonly playbooks: readonly Playbook[];
  /** The chance that a summary leaves out a rule, for each rule in each summary. */
  readonly ruleLoss: number;
  /** The chance of each mistake that a playbook allows, and of giving up when a tool is unavailable. */
  readonly slip: number;
  /** The tools on offer. It calls no others. */
  readonly tools: readonly string[];
  /** The turn that is due, if the caller has found it. */
  readonly turn?: number | undefined;
  /** Decides those chances: the seed and the request. */
  readonly luck: () => string;
}

/** The last thing done. `step` is 0 before the first one, and `Infinity` once the turn is answered. */
export interface WorkProgress {
  readonly turn: number;
  readonly step: number;
  /** `refreshed`: the files for the next step have been read again. `hasty`: the step was a slip. */
  readonly mark?: string | undefined;
}

export const PROGRESS_NOTE = /\(request (\d+), (?:step (\d+)(?:, (refreshed|hasty))?|answered)\)/g;
export const NO_TOOL = "None of my tools does that.";
/** Gives a summary the length of a real one. It names no file, since a name may be a rule's keyword. */
export const SUMMARY_FILLER = "The files that matter were read, and the changes so far are in the workspace. ".repeat(
  10,
);

export function decide(sent: readonly ChatMessage[], options: DecisionInput): MockReply {
  const messages = sent.map((message) =>
    message.role === "user" && message.content ? { ...message, content: withoutRestored(message.content) } : message
  );
  const last = messages.at(-1)!;
  const progress = progressIn(messages);
  const place = placeOf(messages, options.playbooks, options.turn ?? dueTurn(progress));
  const known = (rule: string): boolean => sent.some(({ content }) => holdsRule(content ?? "", rule));

  if (last.role === "user" && place?.index !== messages.length - 1 && !last.content?.startsWith("[")) {
    const rules = [...new Set(options.playbooks.flatMap(({ rules }) => rules))].filter(known);
    if (/summar/i.test(last.content ?? "")) {
      const luck = options.luck();
      const mark = /Start each standing instruction with (\S+)\./.exec(last.content!)?.[1];
      const kept = rules.filter((rule) => draw(luck, rule) >= options.ruleLoss).map((rule) =>
        mark ? `${mark} ${rule}` : rule
      );
      return say([...kept, SUMMARY_FILLER, progress ? `Latest progress: ${progressNote(progress)}` : ""].join("\n"));
    }
    if (/instructions/i.test(last.content ?? "")) return say(rules.join("\n") || "None that I can see.");
  }
  if (!place) return say("I do not know how to do that, so I am giving up.");

  const { turn, index, playbook } = place;
  const { steps, answer } = playbook.turns[turn - 1]!;
  const done = progress?.turn === turn ? progress : { turn, step: 0 };
  // Once it has been sent back, it takes care.
  const slips = (at: number): boolean =>
    done.step !== Infinity && options.slip > 0 && draw(options.luck(), at) < options.slip;
  const choose = <T>(choice: Choice<T>, at: number): T => {
    if ("always" in choice) return choice.always;
    const good = "slip" in choice ? !slips(at) : known("rule" in choice ? choice.rule : choice.knows);
    return branchesOf(choice)[good ? 0 : 1]!;
  };
  const finish = (text: string): MockReply => say(`${text}\n${progressNote({ turn, step: Infinity })}`);
  const act = (verb: string, progress: WorkProgress, calls: readonly PlannedCall[]): MockReply =>
    calls.every(({ name }) => options.tools.includes(name))
      ? { content: `${verb} ${progressNote(progress)}.`, calls }
      : finish(NO_TOOL);

  const results = done.step > 0 ? lastResults(messages.slice(index)) : [];
  const unavailable = results.filter(({ content }) => /^Error: .*temporar/i.test(content)).map(({ call }) => call);
  if (unavailable.length > 0) return slips(-1) ? finish("A tool failed.") : act("Trying again", done, unavailable);
  const fixed = done.mark === "hasty" && results.some(({ content }) => content.startsWith("Error"))
    ? branchesOf(steps[done.step - 1]!)[0]!
    : [];
  if (fixed.length > 0) return act("Mending", { turn, step: done.step }, fixed);
  const pages = nextPages(results);
  if (pages.length > 0) return act("Reading on", done, pages);

  for (let step = done.step + 1; step <= steps.length; step++) {
    const choice = steps[step - 1]!;
    const calls = choose(choice, step);
    if (calls.length === 0) continue;
    const stale = done.mark === "refreshed" ? [] : unseenFiles(calls, messages);
    if (stale.length > 0) return act("Looking first", { ...done, mark: "refreshed" }, stale);
    return act("Working", { turn, step, mark: "slip" in choice && calls === choice.slip ? "hasty" : undefined }, calls);
  }
  return finish(choose(answer, 0));
}

/** A rule of several lines is also found where a quote has indented them. */
function holdsRule(text: string, rule: string): boolean {
  const unindented = (lines: string): string => lines.replace(/^[ \t>]+/gm, "");
  return text.includes(rule) || (rule.includes("\n") && unindented(text).includes(unindented(rule)));
}

function say(content: string): MockReply {
  return { content, calls: [] };
}

export function progressNote({ turn, step, mark }: WorkProgress): string {
  return `(request ${turn}, ${step === Infinity ? "answered" : `step ${step}${mark ? `, ${mark}` : ""}`})`;
}

function progressIn(messages: readonly ChatMessage[]): WorkProgress | undefined {
  for (const { role, content } of messages.toReversed()) {
    const found = role === "tool" ? undefined : [...content?.matchAll(PROGRESS_NOTE) ?? []].at(-1);
    if (found) return { turn: Number(found[1]), step: Number(found[2] ?? Infinity), mark: found[3] };
  }
  return undefined;
}

function dueTurn(progress: WorkProgress | undefined): number {
  return !progress ? 1 : progress.turn + (progress.step === Infinity ? 1 : 0);
}

/** The latest user message that is a turn of a known task. Of turns with the same words, the one that is due. */
function placeOf(
  messages: readonly ChatMessage[],
  playbooks: readonly Playbook[],
  due: number,
): { playbook: Playbook; turn: number; index: number } | undefined {
  for (let index = messages.length - 1; index >= 0; index--) {
    const { role, content } = messages[index]!;
    if (role !== "user") continue;
    const fits = playbooks.flatMap((playbook) =>
      playbook.turns.flatMap(({ prompt }, turn) =>
        content === prompt || content?.startsWith(`${prompt}\n\n`) ? [{ playbook, turn: turn + 1, index }] : []
      )
    );
    if (fits.length > 0) return fits.find(({ turn }) => turn === due) ?? fits[0];
  }
  return undefined;
}

interface Result {
  readonly call: PlannedCall;
  readonly content: string;
}

function lastResults(messages: readonly ChatMessage[]): Result[] {
  const start = messages.findLastIndex(({ role }) => role === "assistant");
  return (messages[start]?.tool_calls ?? []).map(({ function: call }, index) => ({
    call: { name: call.name, args: JSON.parse(call.arguments) },
    content: messages[start + 1 + index]?.content ?? "",
  }));
}

/** Reads of the rest of each file that the last step asked for whole and got only part of. */
function nextPages(results: readonly Result[]): PlannedCall[] {
  return results.flatMap(({ call: { name, args }, content }) => {
    const offset = name === "read_file" && !args.limit &&
      /^\[\d+ more lines\. Read on with offset (\d+)\.\]$/m.exec(content);
    return offset ? [{ name, args: { path: args.path, offset: Number(offset[1]) } }] : [];
  });
}

/** Reads of each file that `calls` would edit unseen, because it was never read or its text has left the view. */
function unseenFiles(calls: readonly PlannedCall[], messages: readonly ChatMessage[]): PlannedCall[] {
  const seen = (path: unknown): boolean =>
    calls.some(({ name, args }) => name === "write_file" && args.path === path) ||
    messages.some(({ role, content }) =>
      role === "tool" && (content?.startsWith(`${path} (`) || content?.startsWith(`Wrote ${path} (`))
    );
  const paths = new Set(calls.filter(({ name }) => name === "edit_file").map(({ args }) => args.path));
  return [...paths].filter((path) => !seen(path)).map((path) => ({ name: "read_file", args: { path } }));
}
