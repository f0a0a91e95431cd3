/** The story of an incident: told here, dropped here, broken here, and objected to here. Each stop is a link. */
import type { Incident } from "../../../analysis/incident.ts";
import { lessonInWords } from "../../logs/incident_sections.ts";
import { type Content, h, type Markup } from "../markup.ts";
import { linkInto, type Listed } from "./listed.ts";

const SOURCES = { message: "a message", rule: "your rules", file: "the project's instructions" };

export function incidentHeading({ kind, times, judged_by }: Incident): string {
  const heading = kind === "broken" ? "The agent broke an instruction" : "You had to repeat an instruction";
  return `${heading}${times > 1 ? `, ${times} times` : ""}${judged_by === "model" ? " (model-labelled)" : ""}`;
}

export function incidentPlace({ kind, call, turn }: Incident): string {
  return kind === "broken" ? `call-${call}` : `turn-${turn}`;
}

export function incidentHtml(incident: Incident, listed: Listed): Markup {
  const { kind, text, evidence, objection } = incident;
  const lines: [string, string | null][] = [
    [incident.given_turn === null ? "The rule" : "You said", text],
    [kind === "broken" ? "It did" : "And again", evidence],
    ["You objected", kind === "broken" ? objection : null],
  ];
  const quotes = lines.map(([label, quote]) => quote && h`<dt>${label}</dt><dd><samp>${quote}</samp></dd>`);
  return h`<dl class="quotes">${quotes}</dl>${trailHtml(incident, listed)}<p>${withCode(lessonInWords(incident))}</p>`;
}

function withCode(text: string): Content {
  return text.split("`").map((part, index) => index % 2 === 1 ? h`<code>${part}</code>` : part);
}

function trailHtml(incident: Incident, listed: Listed): Markup {
  const { kind, source, given_turn: given, dropped_compaction: dropped, objected_turn: objected } = incident;
  const happened = kind === "broken" ? `Broken at call ${incident.call}` : `Repeated in message ${incident.turn}`;
  const stops: Content[] = [
    given === null ? `Given in ${SOURCES[source]}` : linkInto(listed, `turn-${given}`, `Told in message ${given}`),
    dropped !== null && linkInto(listed, `compaction-${dropped}`, `Dropped by compaction ${dropped}`),
    linkInto(listed, incidentPlace(incident), happened),
    kind === "broken" && objected !== null && linkInto(listed, `turn-${objected}`, `Objected in message ${objected}`),
  ];
  return h`<ol class="trail">${stops.map((stop) => stop && h`<li>${stop}</li>`)}</ol>`;
}
