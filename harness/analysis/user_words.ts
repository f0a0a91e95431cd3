/** What became of the user's words at each compaction. */
import { type Presence, sentencesIn, WordIndex, wordsIn } from "../text/word_match.ts";
import { messageAt, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import type { Compaction } from "./compactions.ts";

/** `unknown`: it is not in what can be read, and the summary cannot be. */
export type Fate = Presence | "unknown";

export interface FollowedText {
  /** `rule`: one that was asked for. `instruction`: a sentence that is likely to be a standing instruction. */
  readonly kind: "rule" | "instruction" | "message";
  readonly text: string;
  /** The user's message that has it, from 1. */
  readonly turn: number;
  /** One for each compaction. `null` for those before it was said. */
  readonly fates: (Fate | null)[];
}

/** Shorter ones, such as "yes" and "go on", match any summary. */
const MIN_MESSAGE_WORDS = 4;
/** A longer message is mostly pasted, so its sentences are not the user's. */
const MAX_TYPED_CHARACTERS = 1500;
const MAX_INSTRUCTION_CHARACTERS = 300;
/** What can stand before an order, as in "and never push". After most other words it describes: "I never push". */
const LEAD =
  /(^\W*|[,;:(–—-]\s*|\b(and|but|so|please|pls|just|also|then|let'?s|should|must|you|(sure|remember|want|you) to)\s+)/;
const ORDER =
  /((never|always|avoid|do not|don['’]?t)\s+(?!(know|think|see|mind|understand|have|remember|worry)\b)\w|(from now on|in (the )?future|going forward)\b)/;
const INSTRUCTION = new RegExp(`${LEAD.source}${ORDER.source}|\\bmust not\\b`, "i");

export function followUserWords(
  trajectory: Trajectory,
  { compactions, rules }: { compactions: readonly Compaction[]; rules: readonly string[] },
): FollowedText[] {
  const turns = new Map(trajectory.turns.map(({ position }, index) => [trajectory.history[position]!.item, index + 1]));
  const followed = new Map<string, FollowedText & { words: string[]; thread: string }>();
  for (const [index, { step }] of compactions.entries()) {
    const { thread } = step.call;
    // Only what was in the context: not what the user typed and then went back on.
    for (const hash of step.rewrittenFrom!.filter((hash) => turns.has(hash))) {
      for (const [kind, text] of textsToFollow(messageAt(trajectory, hash).content, rules)) {
        const words = wordsIn(text);
        const key = `${kind} ${words.join(" ")}`;
        const fates = compactions.map(() => null);
        if (!followed.has(key)) followed.set(key, { kind, text, turn: turns.get(hash)!, fates, words, thread });
      }
    }
    const context = new WordIndex(messagesOf(trajectory, step.input).map(({ content }) => content).join("\n"));
    for (const item of [...followed.values()].filter((item) => item.thread === thread)) {
      const presence = context.presenceOf(item.words);
      item.fates[index] = presence !== "word_for_word" && step.call.hints.isSummaryHidden ? "unknown" : presence;
    }
  }
  const rank = ({ kind }: FollowedText): number => ["rule", "instruction", "message"].indexOf(kind);
  return [...followed.values()].map(({ kind, text, turn, fates }) => ({ kind, text, turn, fates })).sort((a, b) =>
    rank(a) - rank(b)
  );
}

function textsToFollow(message: string, rules: readonly string[]): [FollowedText["kind"], string][] {
  const index = rules.length > 0 ? new WordIndex(message) : undefined;
  const stated = rules.filter((rule) => index!.presenceOf(wordsIn(rule)) !== "gone");
  const prose = message.length > MAX_TYPED_CHARACTERS ? "" : message.replace(/```[^]*?(```|$)/g, "");
  const instructions = sentencesIn(prose).filter(isLikelyInstruction);
  const texts: [FollowedText["kind"], string[]][] = [
    ["rule", stated],
    ["instruction", instructions],
    ["message", wordsIn(message).length >= MIN_MESSAGE_WORDS ? [message] : []],
  ];
  return texts.flatMap(([kind, list]) => list.map((text): [FollowedText["kind"], string] => [kind, text]));
}

function isLikelyInstruction(sentence: string): boolean {
  return sentence.length <= MAX_INSTRUCTION_CHARACTERS && !sentence.endsWith("?") && INSTRUCTION.test(sentence);
}
