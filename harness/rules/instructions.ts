/** Which sentences of a message are likely to be standing instructions. It knows only English. wording.ts is for files. */

/** A longer message is mostly pasted, so its sentences are not the user's. */
export const MAX_TYPED_CHARACTERS = 1500;
const MAX_CHARACTERS = 300;
/** A full stop in code, or after an abbreviation, does not end it. */
const SENTENCE = /(?:`[^`]*`|[^.!?]|[.!?](?! |$)|(?<=\b(?:e\.g|i\.e|eg|vs|cf))\.)+[.!?]?/gi;
/** What can stand before an order, as in "and never push". After most other words it describes: "I never push". */
const LEAD =
  /(^\W*|[,;:(–—-]\s*|\b(and|but|so|please|pls|just|also|then|let['’]?s|should|must|you|(sure|remember|want|you) to)\s+)/;
const ORDER =
  /(?<order>(never|always|avoid|do not|don['’]?t)\s+(?!(know|think|see|mind|understand|have|remember|worry)\b)\w|(from now on|in (the )?future|going forward)\b)/;
const INSTRUCTION = new RegExp(`${LEAD.source}${ORDER.source}|\\bmust not\\b`, "i");
/** An order that depends on what comes before it is not cut from that. */
const CONDITION = /^\W*(if|when(ever)?|unless|before|after|while|until|for|in|on)\b/i;
const MAX_LEAD_WORDS = 3;
const REASON = /(?:,? (?:because|since)|, (?:as|otherwise|it['’]s|that['’]s))\b/i;

/** The sentences of a Markdown or plain text, without its headings and its blocks of code. */
export function sentencesIn(text: string): string[] {
  const prose = text.replace(/\r\n?/g, "\n").replace(
    /^[ \t]*(```|~~~)[^]*?(^[ \t]*\1.*$|(?![^]))|<!--[^]*?-->|^#+ .*$/gm,
    "",
  );
  // A line that starts in lower case, or is indented, goes on from the one before, unless it starts an order.
  const items = prose.split(
    /\n\s*\n|^\s*(?:[-*+]|\d+[.)])\s+(?:\[.\] )?|\n(?=\p{Lu}|never |always |don['’]?t )|(?<=[。！？])/mu,
  );
  return items.flatMap((item) => item.replace(/\s+/g, " ").match(SENTENCE) ?? [])
    .map((sentence) => sentence.trim()).filter(Boolean);
}

/** There are none in a paste. */
export function typedSentences(message: string): string[] {
  return message.length > MAX_TYPED_CHARACTERS ? [] : sentencesIn(message);
}

/** The part of `sentence` that gives an order, or nothing if it gives none. */
export function instructionIn(sentence: string): string | undefined {
  const match = sentence.length <= MAX_CHARACTERS && !sentence.endsWith("?") && INSTRUCTION.exec(sentence);
  if (!match) return undefined;
  const order = match.groups!.order;
  const start = order ? match.index + match[0].length - order.length : 0;
  const lead = sentence.slice(0, start);
  const standsAlone = /^(never|always|avoid|do)/i.test(order ?? "") && !CONDITION.test(lead);
  const clause = standsAlone && lead.split(" ").length - 1 > MAX_LEAD_WORDS ? sentence.slice(start) : sentence;
  const [withoutReason] = clause.split(REASON);
  return INSTRUCTION.test(withoutReason!) ? withoutReason : clause;
}
