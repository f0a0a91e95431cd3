/** Which sentences of a message or a rules file are likely to be standing instructions. It knows only English. */

const MAX_CHARACTERS = 300;
/** What can stand before an order, as in "and never push". After most other words it describes: "I never push". */
const LEAD =
  /(^\W*|[,;:(–—-]\s*|\b(and|but|so|please|pls|just|also|then|let['’]?s|should|must|you|(sure|remember|want|you) to)\s+)/;
const ORDER =
  /(?<order>(never|always|avoid|do not|don['’]?t)\s+(?!(know|think|see|mind|understand|have|remember|worry)\b)\w|(from now on|in (the )?future|going forward)\b)/;
const INSTRUCTION = new RegExp(`${LEAD.source}${ORDER.source}|\\bmust not\\b`, "i");
/** In a file of rules, these mark one too. In a message they mostly belong to one request. */
const IN_RULES_FILE = /\b(never|always|must|should|do not|don['’]t|avoid|make sure|before you)\b/i;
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
  return items.flatMap((item) => item.replace(/\s+/g, " ").match(/(?:`[^`]*`|[^.!?]|[.!?](?! |$))+[.!?]?/g) ?? [])
    .map((sentence) => sentence.trim()).filter(Boolean);
}

/** The part of `sentence` that gives an order, or nothing if it gives none. */
export function instructionIn(sentence: string, { isInRulesFile = false } = {}): string | undefined {
  if (isInRulesFile) return IN_RULES_FILE.test(sentence) ? sentence : undefined;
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
