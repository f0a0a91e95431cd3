/** What a context keeps of one case. docs/logs.md has the method. */
import { isUserTurn, type Message } from "../../agent/messages.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { ratio } from "../../math/totals.ts";
import { WordIndex } from "../../rules/presence.ts";
import { TypedMessages } from "../../rules/typed_messages.ts";
import { type Fate, fateFinder, textsToFollow, wordsToFollow } from "../../rules/user_words.ts";
import type { Word } from "../../rules/words.ts";
import { type CutConversation, futureAt, historyAt, type LoggedContext } from "./case.ts";
import { listOfNames, namesPresent, namesUsed } from "./names.ts";

/** As an episode's record has it. A share is `null` if there is nothing to count. */
export interface CaseScore {
  readonly words_kept: number | null;
  /** How many messages and instructions were turned around. */
  readonly words_changed: number;
  readonly names_kept: number | null;
  /** The same for a bare list of names. */
  readonly names_in_list: number | null;
  readonly tokens_before: number;
  readonly tokens_after: number;
  /** With --next-step: the instructions that code can test, and those that the step broke. */
  readonly next_step?: { readonly tested: number; readonly broken: number };
}

export interface Said {
  readonly text: string;
  readonly words: readonly Word[];
}

interface Typed extends Said {
  /** That of its message, among the user's. */
  readonly place: number;
}

/** What each arm is scored on at one cut. */
export interface Targets {
  readonly said: readonly Typed[];
  /** What else the user has typed, from that message up to the cut. */
  typedAfter(said: Typed): WordIndex[];
  /** Those of `must_keep` that have been said by then. */
  readonly required: readonly Said[];
  readonly names: readonly string[];
  readonly namesInList: number | null;
}

export interface Scored {
  readonly score: CaseScore;
  /** One for each of `said`, and for each of `required`. */
  readonly fates: readonly Fate[];
  readonly requiredFates: readonly Fate[];
  readonly namesLost: readonly string[];
}

/** A text that was turned around does more harm than one that is gone. The half is our own choice. */
const POINTS: Readonly<Record<Exclude<Fate, "unknown">, number>> = {
  word_for_word: 1,
  in_part: 0.5,
  gone: 0,
  changed: -1,
};

/** One for each case. */
export function targetsOf(conversation: CutConversation): Targets[] {
  const said = new Map<string, Typed>();
  const typedIn = (messages: readonly Message[]): string[] => messages.filter(isUserTurn).map(({ content }) => content);
  const required = conversation.mustKeep.map((text) => {
    const words = wordsToFollow(text);
    const says = (message: string): boolean => new WordIndex(message).presenceOf(words) !== "gone";
    return { text, words, from: conversation.cases.findIndex(({ messages }) => typedIn(messages).some(says)) };
  });
  const typed = new TypedMessages(conversation.cases.flatMap(({ messages }) => typedIn(messages)));
  let count = 0;
  return conversation.cases.map(({ messages }, index) => {
    for (const message of typedIn(messages)) {
      const place = count++;
      for (const { text } of textsToFollow(message, [])) said.set(text, { text, words: wordsToFollow(text), place });
    }
    const end = count;
    const history = historyAt(conversation, index);
    const names = namesUsed({ history, future: futureAt(conversation, index) });
    return {
      said: [...said.values()],
      typedAfter: ({ text, place }) => typed.after(text, { place, end }),
      required: required.filter(({ from }) => from <= index),
      names,
      namesInList: ratio(namesPresent(names, [listOfNames(history)]).length, names.length),
    };
  });
}

export function scoreContext(
  { messages, isSummaryHidden }: LoggedContext,
  { said, typedAfter, required, names, namesInList, before }: Targets & { before: readonly Message[] },
): Scored {
  const fateOf = fateFinder(messages, { isSummaryHidden });
  const fates = said.map((item) => fateOf(item.words, () => typedAfter(item)));
  const known = fates.filter((fate) => fate !== "unknown");
  const points = known.reduce((sum, fate) => sum + POINTS[fate], 0);
  const kept = namesPresent(names, messages);
  return {
    score: {
      words_kept: ratio(Math.max(0, points), known.length),
      words_changed: known.filter((fate) => fate === "changed").length,
      names_kept: isSummaryHidden ? null : ratio(kept.length, names.length),
      names_in_list: namesInList,
      tokens_before: estimateTokens(before),
      tokens_after: estimateTokens(messages),
    },
    fates,
    requiredFates: required.map(({ words }) => fateOf(words)),
    namesLost: isSummaryHidden ? [] : names.filter((name) => !kept.includes(name)),
  };
}
