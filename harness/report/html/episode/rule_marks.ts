/** A text, with the words that state a rule marked. */
import type { RuleText } from "../../../rules/memory.ts";
import { statesRule } from "../../../rules/presence.ts";
import { mentions } from "../../../text/keywords.ts";
import { h, type Markup } from "../markup.ts";

interface Span {
  readonly start: number;
  readonly end: number;
  readonly id: string;
}

export function withRulesMarked(text: string, rules: readonly RuleText[]): Markup {
  const spans = rules.flatMap((rule) => spansOf(rule, text)).sort((a, b) => a.start - b.start);
  const parts: Markup[] = [];
  let done = 0;
  for (const { start, end, id } of spans) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    parts.push(h`${text.slice(done, from)}${markHtml(text.slice(from, end), id)}`);
    done = end;
  }
  return h`${parts}${text.slice(done)}`;
}

/** The marked parts alone. */
export function markedWords(text: string, rules: readonly RuleText[]): Markup[] {
  return rules.flatMap((rule) => spansOf(rule, text)).map(({ start, end, id }) => markHtml(text.slice(start, end), id));
}

function markHtml(words: string, id: string): Markup {
  return h`<mark title="The rule ${id}">${words}</mark>`;
}

/** The rule word for word. Or else, if the text counts as naming the rule, each sentence with one of its keywords. */
function spansOf(rule: RuleText, text: string): Span[] {
  const { id, keywords } = rule;
  const start = text.indexOf(rule.rule);
  if (start >= 0) return [{ start, end: start + rule.rule.length, id }];
  if (!statesRule(text, rule)) return [];
  return [...text.matchAll(/\S.*?(?:[.!?](?=\s)|$)/gm)]
    .filter(([sentence]) => keywords.some((keyword) => mentions(sentence, keyword)))
    .map(({ 0: sentence, index }) => ({ start: index, end: index + sentence.length, id }));
}
