/** The story of an incident: told here, dropped here, broken here, and objected to here. Each stop is a link. */
import type { Incident } from "../../../analysis/incidents.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { linkInto, type Listed } from "./listed.ts";

const SOURCES = { message: "a message", rule: "your rules", file: "the project's instructions" };

const REMEDIES: Readonly<Record<Incident["remedy"], Markup>> = {
  protect: h`Run <code>harnesslab protect</code>, which restores your instructions after each compaction.`,
  block: h`Block it with a hook or a permission rule.`,
  rules_file: h`Write it in AGENTS.md or CLAUDE.md, which the agent is always sent.`,
};

export function incidentHeading({ kind, times }: Incident): string {
  const heading = kind === "broken" ? "The agent broke an instruction" : "You had to repeat an instruction";
  return times > 1 ? `${heading}, ${times} times` : heading;
}

export function incidentPlace({ kind, call, turn }: Incident): string {
  return kind === "broken" ? `call-${call}` : `turn-${turn}`;
}

export function incidentHtml(incident: Incident, listed: Listed): Markup {
  const { kind, text, evidence, objection, in_context, remedy } = incident;
  const lines: [string, string | null][] = [
    [incident.given_turn === null ? "The rule" : "You said", text],
    [kind === "broken" ? "It did" : "And again", evidence],
    ["You objected", objection],
  ];
  const quotes = lines.map(([label, quote]) => quote && h`<dt>${label}</dt><dd><samp>${quote}</samp></dd>`);
  const knew = in_context === null
    ? "The log cannot tell whether it was in the context."
    : in_context
    ? "It was still in the context."
    : "It was not in the context.";
  return h`<dl class="quotes">${quotes}</dl>${trailHtml(incident, listed)}<p>${knew} ${REMEDIES[remedy]}</p>`;
}

function trailHtml(incident: Incident, listed: Listed): Markup {
  const { kind, source, given_turn: given, dropped_compaction: dropped, objected_turn: objected } = incident;
  const happened = kind === "broken" ? `Broken at call ${incident.call}` : `Repeated in message ${incident.turn}`;
  const stops: Content[] = [
    given === null ? `Given in ${SOURCES[source]}` : linkInto(listed, `turn-${given}`, `Told in message ${given}`),
    dropped !== null && linkInto(listed, `compaction-${dropped}`, `Dropped by compaction ${dropped}`),
    linkInto(listed, incidentPlace(incident), happened),
    objected !== null && linkInto(listed, `turn-${objected}`, `Objected in message ${objected}`),
  ];
  return h`<ol class="trail">${stops.map((stop) => stop && h`<li>${stop}</li>`)}</ol>`;
}
