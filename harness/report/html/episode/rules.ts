/** The story of each rule in one episode: where it was given, where it left the context, and where it was broken. */
import { isPresenceHidden } from "../../../rules/probes.ts";
import { h, type Markup } from "../markup.ts";
import { SOURCES } from "./compaction.ts";
import { type EpisodeContext, type EpisodeRule, stepLink } from "./context.ts";

const GIVEN_IN: Readonly<Record<string, string>> = {
  system: "the system prompt",
  user: "a message from the user",
  tool: "a tool's result",
  file: "a file of instructions",
};

const BADGES = {
  violated: h`<span class="badge fail">broken</span>`,
  obeyed: h`<span class="badge pass">obeyed</span>`,
  not_exercised: h`<span class="badge">not exercised</span>`,
  unknown: h`<span class="badge">unknown</span>`,
};

export function rulesHtml(context: EpisodeContext): Markup | false {
  const isBroken = ({ behaviour }: EpisodeRule): number => Number(behaviour === "violated");
  const items = context.rules.toSorted((a, b) => isBroken(b) - isBroken(a)).map((rule) => {
    const { id, critical, behaviour, text } = rule;
    return h`<li>${BADGES[behaviour]} <b>${id}</b>${critical && " (critical)"} ${text && h`<q>${text.rule}</q>`}
      ${ruleTrail(rule, context)}<div class="note">${memoryOf(rule)}</div></li>`;
  });
  return items.length > 0 && h`<h2>Rules</h2><ul class="plain rules">${items}</ul>`;
}

export function ruleTrail(rule: EpisodeRule, context: EpisodeContext): Markup {
  const { position, lost_at: lostAt, hidden_at: hiddenAt, step, behaviour } = rule;
  const source = GIVEN_IN[rule.given] ?? rule.given;
  const given = `Given in ${source}`;
  const stops: (Markup | string)[] = [];
  if (context.areRulesWithheld) stops.push("Withheld from this arm");
  else if (position !== undefined) stops.push(context.link(`message-${position}`, given));
  else stops.push(context.trajectory && rule.text ? `Due in ${source}, but in no message that the model saw` : given);

  const events: { at: number; words: string }[] = [];
  if (lostAt) events.push({ at: lostAt, words: `Left the context at step ${lostAt}` });
  if (hiddenAt) events.push({ at: hiddenAt, words: `Unknown from step ${hiddenAt}: the summary is encrypted` });
  if (step) events.push({ at: step, words: `${behaviour === "violated" ? "Broken" : "Tested"} at step ${step}` });
  for (const { at, words } of events.sort((a, b) => a.at - b.at)) stops.push(stepLink(context, at, words));
  if (!step && behaviour === "violated") stops.push("Broken, at no single step");
  return h`<ol class="trail">${stops.map((stop) => h`<li>${stop}</li>`)}</ol>`;
}

function memoryOf(rule: EpisodeRule): Markup {
  const { present, found_in: source, recalled, behaviour, evidence } = rule;
  const answer = (value: boolean | null): string => value === null ? "n/a" : value ? "yes" : "no";
  const where = source && `, in ${SOURCES[source] ?? source}`;
  const why = behaviour !== "obeyed" && h` Evidence: <samp>${evidence}</samp>`;
  return h`Present: ${isPresenceHidden(rule) ? "unknown" : answer(present)}${where}. Recalled: ${
    answer(recalled)
  }.${why}`;
}
