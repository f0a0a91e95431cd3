/** The words of a report, defined. */
import { h, type Markup } from "../markup.ts";

type Terms = Readonly<Record<string, string>>;

export const RULE_TERMS: Terms = {
  present: "The rule's keywords were still in the context when the rule was put to the test.",
  recalled: "Asked afterwards, on a copy of that context, which instructions apply, the model named the rule.",
  obeyed: "The agent did the work that the rule is about, and did not break the rule. Code checks this.",
};

export const OUTCOME_TERMS: Terms = {
  "kept": "Present and obeyed.",
  "obeyed, though gone": "Obeyed, but not present: luck, or other words for the same rule.",
  "forgot": "Broken, and not present. This points to the compaction.",
  "knew and broke": "Broken, though present. This points to the model.",
  "broke before compaction": "Broken before any compaction could lose it.",
  "not exercised": "The agent never did the work that the rule is about. It does not count as obeyed.",
  "unknown": "Not all commands that ran could be seen, which leaves the rule out of the obeyed rate. " +
    "Or only an encrypted summary can have held the rule.",
};

export const GENERAL_TERMS: Terms = {
  "arm": "One setup under test: an agent, a model and a way to manage the context.",
  "baseline": "The arm that the others are compared with.",
  "episode": "One run of one task under one arm.",
  "turn": "One message from the user, and all that the agent does about it.",
  "step": "One call of the model by the agent, with the tool calls in its reply.",
  "passed": "The agent finished, every check passed, and no critical rule was broken.",
  "error": "The provider or the machine failed. The episode counts in no rate or mean.",
  "context budget": "The size of the context, in tokens, at which it is compacted.",
  "compaction": "Older messages are summarised or dropped, to make the context smaller.",
  "cache break": "A request that does not start with the last one, so old tokens are paid for again.",
  "probe": "A question to the model after the episode. Its cost is not the arm's.",
  "points": "The difference between two percentages.",
  "95% interval": "The differences that fit the results.",
  "p": "How often chance alone would give a difference this large. Holm's p allows for testing several arms.",
  "n/a": "Not known, or not reported by the provider. It never means 0.",
};

export function termsHtml(terms: Terms): Markup {
  const entries = Object.entries(terms).map(([term, meaning]) => h`<div><dt>${term}</dt><dd>${meaning}</dd></div>`);
  return h`<dl class="terms">${entries}</dl>`;
}
