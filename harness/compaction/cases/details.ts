/** What the page shows of one case under one arm. Its text is masked. */
import { isSummary, isUserTurn, type Message } from "../../agent/messages.ts";
import type { Fate } from "../../rules/user_words.ts";
import { maskedStart } from "../../text/likely_keys/many.ts";
import type { CaseScore, Said, Scored } from "./scores.ts";

export interface CaseDetails {
  /** In the same order under every arm. */
  readonly words: readonly { readonly text: string; readonly fate: Fate }[];
  /** With commas between them. */
  readonly names_lost: string;
  /** The summaries, lists and notes in the context. */
  readonly written: string;
  /** How many of the conversation's own messages stayed. */
  readonly kept_messages: number;
  /** With --next-step: what the model did, and the instructions that it broke. */
  readonly next_step?: { readonly action: string; readonly broken: readonly string[] };
}

export interface CaseResult {
  readonly score: CaseScore;
  readonly details: CaseDetails;
}

const MAX_TEXT = 400;
const MAX_WRITTEN = 24_000;

/** Every arm shows the same texts, so each is masked once. */
const shownTexts = new WeakMap<Said, string>();

export function detailsOf(
  { fates, namesLost }: Scored,
  { said, context }: { said: readonly Said[]; context: readonly Message[] },
): CaseDetails {
  const written = context.filter((message) => message.role === "user" && !isUserTurn(message));
  // A summary comes first, since an agent can add whole files after it.
  const texts = written.toSorted((a, b) => Number(isSummary(b)) - Number(isSummary(a))).map(({ content }) => content);
  for (const item of said) if (!shownTexts.has(item)) shownTexts.set(item, shown(item.text));
  return {
    words: said.map((item, index) => ({ text: shownTexts.get(item)!, fate: fates[index]! })),
    names_lost: shown(namesLost.join(", "), MAX_WRITTEN),
    written: shown(texts.join("\n\n"), MAX_WRITTEN),
    kept_messages: context.length - written.length,
  };
}

export function shown(text: string, limit = MAX_TEXT): string {
  return maskedStart(text, limit);
}
