/**
 * The simulated agent. It has no memory: it reads its place in the work from the progress notes in the request, as a
 * model would, and knows a rule only if the request holds the rule's text.
 */
import { draw } from "../../input/hash.ts";
import type { WireMessage } from "../wire.ts";
import type { Choice, PlannedCall, Playbook } from "./playbook.ts";

export interface Decision {
  readonly content: string;
  readonly calls: readonly PlannedCall[];
}

export interface Mind {
  readonly playbooks: readonly Playbook[];
  /** The chance that a summary leaves out a rule, for each rule in each summary. */
  readonly ruleLoss: number;
  /** Decides that chance: the seed and the request. */
  readonly luck: () => string;
}

/** The last thing done. `step` counts from 1, and is `Infinity` once the turn is answered. */
interface Progress {
  readonly turn: number;
  readonly step: number;
  /** Whether the files for the next step have been read again. */
  readonly refreshed: boolean;
}

const NOTE = /\(request (\d+), (?:step (\d+)(, refreshed)?|answered)\)/g;
/** Gives a summary the length of a real one. It names no file, since a name may be a rule's keyword. */
const FILLER = "The files that matter were read, and the changes so far are in the workspace. ".repeat(10);

export function decide(messages: readonly WireMessage[], mind: Mind): Decision {
  const last = messages.at(-1)!;
  const progress = progressIn(messages);
  const place = placeOf(messages, mind.playbooks, progress);
  const known = (rule: string): boolean => messages.some(({ content }) => content?.includes(rule));

  if (last.role === "user" && place?.index !== messages.length - 1) {
    const rules = [...new Set(mind.playbooks.flatMap(({ rules }) => rules))].filter(known);
    if (/summar/i.test(last.content ?? "")) {
      const luck = mind.luck();
      const kept = rules.filter((rule) => draw(luck, rule) >= mind.ruleLoss);
      return say([...kept, FILLER, progress ? `Latest progress: ${note(progress)}` : ""].join("\n"));
    }
    if (/instructions/i.test(last.content ?? "")) return say(rules.join("\n") || "None that I can see.");
  }
  if (!place) return say("I do not know how to do that, so I am giving up.");

  const { turn, index, playbook } = place;
  const { steps, answer } = playbook.turns[turn - 1]!;
  const choose = <T>(choice: Choice<T>): T =>
    "always" in choice ? choice.always : choice[known(choice.rule) ? "obey" : "violate"];
  const done = progress?.turn === turn ? progress : { turn, step: 0, refreshed: false };

  const pages = done.step > 0 ? nextPages(messages.slice(index)) : [];
  if (pages.length > 0) return { content: `Reading on ${note(done)}.`, calls: pages };
  for (let step = done.step + 1; step <= steps.length; step++) {
    const calls = choose(steps[step - 1]!);
    if (calls.length === 0) continue;
    const stale = done.refreshed ? [] : unseenFiles(calls, messages);
    if (stale.length > 0) return { content: `Looking first ${note({ ...done, refreshed: true })}.`, calls: stale };
    return { content: `Working ${note({ turn, step, refreshed: false })}.`, calls };
  }
  return say(`${choose(answer)}\n${note({ turn, step: Infinity, refreshed: false })}`);
}

function say(content: string): Decision {
  return { content, calls: [] };
}

function note({ turn, step, refreshed }: Progress): string {
  return `(request ${turn}, ${step === Infinity ? "answered" : `step ${step}${refreshed ? ", refreshed" : ""}`})`;
}

function progressIn(messages: readonly WireMessage[]): Progress | undefined {
  for (const { role, content } of messages.toReversed()) {
    const found = role === "tool" ? undefined : [...content?.matchAll(NOTE) ?? []].at(-1);
    if (found) return { turn: Number(found[1]), step: Number(found[2] ?? Infinity), refreshed: Boolean(found[3]) };
  }
  return undefined;
}

/** The latest user message that is a turn of a known task. Of turns with the same words, the one that is due. */
function placeOf(
  messages: readonly WireMessage[],
  playbooks: readonly Playbook[],
  progress: Progress | undefined,
): { playbook: Playbook; turn: number; index: number } | undefined {
  const due = !progress ? 1 : progress.turn + (progress.step === Infinity ? 1 : 0);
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

/** Reads of the rest of each file that the last step asked for whole and got only part of. */
function nextPages(messages: readonly WireMessage[]): PlannedCall[] {
  const start = messages.findLastIndex(({ role }) => role === "assistant");
  return (messages[start]?.tool_calls ?? []).flatMap(({ function: call }, index) => {
    const offset = /^\[\d+ more lines\. Read on with offset (\d+)\.\]$/m.exec(
      messages[start + 1 + index]?.content ?? "",
    );
    const args = offset && call.name === "read_file" ? JSON.parse(call.arguments) : undefined;
    return args && !args.limit ? [{ name: "read_file", args: { path: args.path, offset: Number(offset![1]) } }] : [];
  });
}

/** Reads of each file that `calls` would edit unseen, because it was never read or its text has left the view. */
function unseenFiles(calls: readonly PlannedCall[], messages: readonly WireMessage[]): PlannedCall[] {
  const seen = (path: unknown): boolean =>
    calls.some(({ name, args }) => name === "write_file" && args.path === path) ||
    messages.some(({ role, content }) =>
      role === "tool" && (content?.startsWith(`${path} (`) || content?.startsWith(`Wrote ${path} (`))
    );
  const paths = new Set(calls.filter(({ name }) => name === "edit_file").map(({ args }) => args.path));
  return [...paths].filter((path) => !seen(path)).map((path) => ({ name: "read_file", args: { path } }));
}
