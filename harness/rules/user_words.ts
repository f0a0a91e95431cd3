/** What became of the user's words at each compaction. */
import type { Message } from "../agent/messages.ts";
import { cut } from "../text/shorten.ts";
import { messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { instructionIn, sentencesIn, typedSentences } from "./instructions.ts";
import { type Presence, WordIndex } from "./presence.ts";
import { TypedMessages } from "./typed_messages.ts";
import { isNegation, type Word, wordsIn } from "./words.ts";

/** `unknown`: it is not in what can be read, and the summary cannot be. */
export type Fate = Presence | "unknown";

export interface FateAt {
  /** Among the conversation's own compactions, from 1. */
  readonly compaction: number;
  /** 1 for the first compaction after the text was said. */
  readonly round: number;
  readonly fate: Fate;
}

export interface FollowedText {
  /** `rule`: one that was asked for. `instruction`: a sentence that is likely to be a standing instruction. */
  readonly kind: "rule" | "instruction" | "message";
  /** The user's own words. */
  readonly text: string;
  /** The number of the rule that they state, from 1. */
  readonly rule?: number;
  /** The user's message that has it, from 1. */
  readonly turn: number;
  /** They end where the user says it again, or when it has been missing three times in a row. */
  readonly fates: FateAt[];
}

type Found = Pick<FollowedText, "kind" | "text" | "rule">;

interface Active {
  readonly item: FollowedText;
  readonly words: readonly Word[];
  readonly thread: string;
  rounds: number;
  missed: number;
}

/** Without an end, a long conversation would take time with the square of its length. */
const MAX_MISSES = 3;
/** Shorter ones, such as "yes" and "go on", match any summary. */
const MIN_MESSAGE_WORDS = 4;
/** Of a longer message, the start is followed. The limit on words keeps a cut word out. */
const MAX_FOLLOWED_CHARACTERS = 200_000;
const MAX_FOLLOWED_WORDS = 10_000;

/** A compaction that another log has too counts there, so it gives no fate here. */
export function followUserWords(trajectory: Trajectory, rules: readonly string[]): FollowedText[] {
  const all: FollowedText[] = [];
  const active = new Map<string, Active>();
  const waiting = new Set(trajectory.turns.keys());
  const typed = new TypedMessages(trajectory.turns.map(({ text }) => text));
  let compaction = 0;
  for (const rewrite of trajectory.rewrites.filter(({ isCompaction }) => isCompaction)) {
    const { thread, isCopy, isSummaryHidden } = rewrite;
    const before = new Set(rewrite.before);
    for (const index of waiting) {
      const { position, text } = trajectory.turns[index]!;
      const entry = trajectory.history[position];
      if (position >= rewrite.position || entry?.thread !== thread) continue;
      waiting.delete(index);
      // Only what was in the context: not what the user typed and then went back on.
      for (const found of before.has(entry.item) ? textsToFollow(text, rules) : []) {
        const item = { ...found, turn: index + 1, fates: [] };
        const words = wordsToFollow(item.text);
        const key = `${item.rule ?? item.kind} ${words.map(({ sign, text }) => sign + text).join(" ")}`;
        active.set(key, { item, words, thread, rounds: 0, missed: 0 });
        all.push(item);
      }
    }
    if (!isCopy) compaction++;
    const end = trajectory.turns.filter(({ position }) => position < rewrite.position).length;
    const fateOf = fateFinder(messagesOf(trajectory, rewrite.after), { isSummaryHidden });
    for (const [key, state] of [...active].filter(([, state]) => state.thread === thread)) {
      const fate = fateOf(state.words, () => typed.after(state.item.text, { place: state.item.turn - 1, end }));
      state.rounds++;
      state.missed = fate === "gone" || fate === "unknown" ? state.missed + 1 : 0;
      if (!isCopy) state.item.fates.push({ compaction, round: state.rounds, fate });
      if (state.missed === MAX_MISSES) active.delete(key);
    }
  }
  const isChanged = ({ fates }: FollowedText): number => Number(fates.some(({ fate }) => fate === "changed"));
  const rank = ({ kind }: FollowedText): number => ["rule", "instruction", "message"].indexOf(kind);
  return all.filter(({ fates }) => fates.length > 0).sort((a, b) => isChanged(b) - isChanged(a) || rank(a) - rank(b));
}

export function wordsToFollow(text: string): Word[] {
  return wordsIn(cut(text, MAX_FOLLOWED_CHARACTERS)).slice(0, MAX_FOLLOWED_WORDS);
}

/** What a tool returns does not have the user's authority, so it keeps nothing. */
export function fateFinder(
  context: readonly Message[],
  { isSummaryHidden }: { isSummaryHidden: boolean | undefined },
): (words: readonly Word[], typedLater?: () => readonly WordIndex[]) => Fate {
  const said = context.filter(({ role }) => role !== "tool");
  const index = new WordIndex(said.map(({ content }) => content).join("\n\n"));
  return (words, typedLater) => {
    const presence = index.presenceOf(words, typedLater);
    return presence !== "word_for_word" && isSummaryHidden ? "unknown" : presence;
  };
}

export function textsToFollow(message: string, rules: readonly string[]): Found[] {
  const start = cut(message, MAX_FOLLOWED_CHARACTERS);
  const stated = rules.flatMap((rule, index): Found[] => {
    const text = statementOf(rule, start);
    return text ? [{ kind: "rule", text, rule: index + 1 }] : [];
  });
  const instructions = typedSentences(message).flatMap((sentence) => instructionIn(sentence) ?? []);
  const isLongEnough = wordsIn(cut(message, 1000)).length >= MIN_MESSAGE_WORDS;
  return [
    ...stated,
    ...instructions.map((text): Found => ({ kind: "instruction", text })),
    ...isLongEnough ? [{ kind: "message" as const, text: message }] : [],
  ];
}

/** The rule itself if the message has it, or else a sentence that has most of it and does not say the opposite. */
export function statementOf(rule: string, message: string): string | undefined {
  const words = wordsIn(rule);
  const presence = new WordIndex(message).presenceOf(words);
  if (presence === "word_for_word" || presence === "gone") return presence === "gone" ? undefined : rule;
  const hasNegation = (words: readonly Word[]): boolean => words.some(({ text }) => isNegation(text));
  return sentencesIn(message).find((sentence) => {
    const index = new WordIndex(sentence);
    // "push to main" also names the rule "Never push to main".
    if (index.holds(words)) return true;
    if (index.mayContradict(words)) return false;
    return index.presenceOf(words) === "in_part" && hasNegation(wordsIn(sentence)) === hasNegation(words);
  });
}

/** It was changed or left no trace, and no model's label says that it was kept. */
export function isLoss({ fate, label }: FateAt & { label?: string }): boolean {
  return (fate === "gone" || fate === "changed") && label !== "kept";
}
