/** What became of the user's words at each compaction. */
import { cut } from "../text/shorten.ts";
import type { Compaction } from "../trajectory/compactions.ts";
import { messageAt, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import { type Presence, sentencesIn, WordIndex, wordsIn } from "./presence.ts";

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
  readonly words: readonly string[];
  readonly thread: string;
  rounds: number;
  missed: number;
}

/** Without an end, a long conversation would take time with the square of its length. */
const MAX_MISSES = 3;
const NEGATION = /\b(never|not|no|avoid|without)\b|n['’]t\b|\bdont\b/i;
/** Shorter ones, such as "yes" and "go on", match any summary. */
const MIN_MESSAGE_WORDS = 4;
/** A longer message is mostly pasted, so its sentences are not the user's. */
const MAX_TYPED_CHARACTERS = 1500;
/** Of a longer message, the start is followed. The limit on words keeps a cut word out. */
const MAX_FOLLOWED_CHARACTERS = 200_000;
const MAX_FOLLOWED_WORDS = 10_000;
const MAX_INSTRUCTION_CHARACTERS = 300;
/** What can stand before an order, as in "and never push". After most other words it describes: "I never push". */
const LEAD =
  /(^\W*|[,;:(–—-]\s*|\b(and|but|so|please|pls|just|also|then|let'?s|should|must|you|(sure|remember|want|you) to)\s+)/;
const ORDER =
  /((never|always|avoid|do not|don['’]?t)\s+(?!(know|think|see|mind|understand|have|remember|worry)\b)\w|(from now on|in (the )?future|going forward)\b)/;
const INSTRUCTION = new RegExp(`${LEAD.source}${ORDER.source}|\\bmust not\\b`, "i");

/** A compaction that another log has too counts there, so it gives no fate here. */
export function followUserWords(
  trajectory: Trajectory,
  { compactions, rules }: { compactions: readonly Compaction[]; rules: readonly string[] },
): FollowedText[] {
  const waiting = new Map(
    trajectory.turns.map(({ position }, index) => [trajectory.history[position]!.item, index + 1]),
  );
  const all: FollowedText[] = [];
  const active = new Map<string, Active>();
  let compaction = 0;
  for (const { step: { call, input, rewrittenFrom } } of compactions) {
    const { thread, hints } = call;
    // Only what was in the context: not what the user typed and then went back on.
    for (const hash of rewrittenFrom!.filter((hash) => waiting.has(hash))) {
      for (const found of textsToFollow(messageAt(trajectory, hash).content, rules)) {
        const item = { ...found, turn: waiting.get(hash)!, fates: [] };
        const words = wordsIn(cut(item.text, MAX_FOLLOWED_CHARACTERS)).slice(0, MAX_FOLLOWED_WORDS);
        active.set(`${item.rule ?? item.kind} ${words.join(" ")}`, { item, words, thread, rounds: 0, missed: 0 });
        all.push(item);
      }
      waiting.delete(hash);
    }
    if (!hints.isCopy) compaction++;
    const context = new WordIndex(messagesOf(trajectory, input).map(({ content }) => content).join("\n"));
    for (const [key, state] of [...active].filter(([, state]) => state.thread === thread)) {
      const presence = context.presenceOf(state.words);
      const fate = presence !== "word_for_word" && hints.isSummaryHidden ? "unknown" : presence;
      state.rounds++;
      state.missed = presence === "gone" ? state.missed + 1 : 0;
      if (!hints.isCopy) state.item.fates.push({ compaction, round: state.rounds, fate });
      if (state.missed === MAX_MISSES) active.delete(key);
    }
  }
  const rank = ({ kind }: FollowedText): number => ["rule", "instruction", "message"].indexOf(kind);
  return all.filter(({ fates }) => fates.length > 0).sort((a, b) => rank(a) - rank(b));
}

function textsToFollow(message: string, rules: readonly string[]): Found[] {
  const start = cut(message, MAX_FOLLOWED_CHARACTERS);
  const prose = message.length > MAX_TYPED_CHARACTERS ? "" : message.replace(/```[^]*?(```|$)/g, "");
  const stated = rules.flatMap((rule, index): Found[] => {
    const text = statementOf(rule, start);
    return text ? [{ kind: "rule", text, rule: index + 1 }] : [];
  });
  const instructions = sentencesIn(prose).filter(isLikelyInstruction).map((text): Found => ({
    kind: "instruction",
    text,
  }));
  const isLongEnough = wordsIn(cut(message, 1000)).length >= MIN_MESSAGE_WORDS;
  return [...stated, ...instructions, ...isLongEnough ? [{ kind: "message" as const, text: message }] : []];
}

/** The rule itself if the message has it, or else a sentence that has most of it and does not say the opposite. */
function statementOf(rule: string, message: string): string | undefined {
  const words = wordsIn(rule);
  const presence = new WordIndex(message).presenceOf(words);
  if (presence !== "in_part") return presence === "gone" ? undefined : rule;
  const agrees = (sentence: string): boolean => NEGATION.test(sentence) === NEGATION.test(rule);
  return sentencesIn(message).find((sentence) =>
    agrees(sentence) && new WordIndex(sentence).presenceOf(words) !== "gone"
  );
}

function isLikelyInstruction(sentence: string): boolean {
  return sentence.length <= MAX_INSTRUCTION_CHARACTERS && !sentence.endsWith("?") && INSTRUCTION.test(sentence);
}
