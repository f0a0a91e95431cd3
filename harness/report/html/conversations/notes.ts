/**
 * What the analysis says of single places in a conversation. The page's script moves each note to the place that
 * `data-of` names, and draws those that have a `data-mark` on the timeline. It marks the words of `data-quote` in
 * that message, and again in the compaction that `data-dropped` numbers.
 */
import type { Incident } from "../../../analysis/incident.ts";
import type { LabelledText, LoggedBreak, LoggedCompactionSummary, LoggedResult } from "../../../analysis/session.ts";
import { dollars, duration, plural, tokens } from "../../../text/format.ts";
import { brief } from "../../../text/shorten.ts";
import { askingCall, CAUSE_MEANINGS } from "../../logs/money_sections.ts";
import { fateInWords } from "../../logs/word_sections.ts";
import { type Content, folded, h, type Markup, note } from "../markup.ts";
import { incidentHeading, incidentPlace } from "./incidents.ts";
import { linkInto, type Listed, lostAt } from "./listed.ts";

export function notesHtml(listed: Listed): Markup {
  const { incidents, cache_breaks, compactions, followed, largest_results } = listed.session;
  return h`<div class="notes" hidden>${[
    incidents.map((incident) => incidentNotes(incident, listed)),
    followed.map((item) => lossNote(item, listed)),
    cache_breaks.map(breakNote),
    largest_results.map(resultNote),
    compactions.map((item, index) => compactionNote(item, { number: index + 1, followed })),
  ]}</div>`;
}

export function sizesInWords({ tokens_before, tokens_after }: LoggedCompactionSummary): string {
  const size = (count: number | null): string => count === null ? "unknown" : tokens(count);
  return `from ${size(tokens_before)} to ${size(tokens_after)} tokens`;
}

export function resultPlace(result: LoggedResult): string {
  return `call-${askingCall(result)}`;
}

/** The end of a path says most, and the start of a command. */
export function subjectOf(about: string): string {
  return brief(/^\S+$/.test(about) ? about.split(/[\\/]/).slice(-2).join("/") : about, 45);
}

function resultNote(result: LoggedResult): Markup {
  const { tool, about, tokens: size, times_sent, cost_usd } = result;
  const price = cost_usd !== null && `, for ${dollars(cost_usd)}`;
  return h`<p class="break large" data-of="${resultPlace(result)}"><b>A large result:</b> ${tool} ${
    subjectOf(about)
  } gave about ${tokens(size)} tokens, which were sent ${plural(times_sent, "time")}${price}.</p>`;
}

function incidentNotes(incident: Incident, listed: Listed): Content {
  const { kind, text, evidence, given_turn: given, dropped_compaction: dropped, objected_turn: objected } = incident;
  const place = incidentPlace(incident);
  const heading = incidentHeading(incident);
  const later = linkInto(listed, place, kind === "broken" ? "was broken later" : "had to be repeated");
  const quote = h`<samp>${text}</samp>`;
  return [
    given !== null &&
    h`<p class="given" data-of="turn-${given}" data-quote="${text}" data-dropped="${dropped}">This instruction ${later}.</p>`,
    dropped !== null &&
    h`<p class="alert" data-of="compaction-${dropped}">This dropped an instruction that ${later}: ${quote}</p>`,
    h`<div class="break bad" data-of="${place}" data-mark="incident" data-tip="${heading}" data-quote="${evidence}">
      <b>✗ ${heading}:</b> ${given === null ? quote : linkInto(listed, `turn-${given}`, quote)}${
      kind === "broken" && h`<pre>${evidence}</pre>`
    }</div>`,
    kind === "broken" && objected !== null &&
    h`<p class="given" data-of="turn-${objected}" data-quote="${incident.objection}">You objected to ${
      linkInto(listed, place, "what the agent did")
    }.</p>`,
  ];
}

/** An incident has its own note. */
function lossNote(item: LabelledText, listed: Listed): Content {
  const { turn, text } = item;
  const dropped = lostAt(item);
  if (!dropped || listed.session.incidents.some((told) => told.given_turn === turn && told.text === text)) return false;
  return h`<p class="given" data-of="turn-${turn}" data-quote="${text}" data-dropped="${dropped}">${
    linkInto(listed, `compaction-${dropped}`, `Compaction ${dropped}`)
  } dropped or changed a likely instruction from this message.</p>`;
}

function breakNote({ call, cause, tokens: missed, idle_seconds: pause, cost_usd }: LoggedBreak): Markup {
  const price = cost_usd === null ? "" : `, for ${dollars(cost_usd)} more`;
  const after = pause !== null && pause >= 60 ? `After a pause of ${duration(pause)}, ` : "";
  return h`<p class="break" data-of="call-${call}" data-mark="break" data-usd="${cost_usd}" data-tip="Cache break: ${cause}${price}">
    <b>● Cache break: ${cause}.</b> ${CAUSE_MEANINGS[cause]} ${after}${
    tokens(missed)
  } tokens missed the cache${price}.</p>`;
}

/** The script puts the user's messages into the first pane, each with its badge. */
function compactionNote(
  item: LoggedCompactionSummary,
  { number, followed }: { number: number; followed: readonly LabelledText[] },
): Markup {
  const badges = followed.filter(({ kind }) => kind === "message").map(({ turn, fates }) => {
    const index = fates.findIndex(({ compaction }) => compaction === number);
    const fate = fates[index];
    const wasGone = fates[index - 1]?.fate === "gone" && fate?.fate === "gone";
    return fate && !wasGone && h`<span class="badge ${fate.fate}" data-turn="${turn}">${fateInWords(fate)}</span>`;
  });
  const summary = item.summary
    ? h`<pre>${item.summary}</pre>`
    : note(item.summary === null ? "It is encrypted, or the log lacks it." : "There is none.");
  const listed = (title: string, list: readonly string[] | null): Content =>
    list && list.length > 0 && folded(`${title} (${list.length})`, list.join("\n"));
  const title = `Compaction ${number}: ${sizesInWords(item)}`;
  return h`<div class="rewrite" data-of="compaction-${number}" data-mark="compaction" data-tip="${title}"><h3>◆ ${title}</h3>
    <div class="sides"><div><h4>Your messages, and what is left of each</h4><div class="pane replaced" tabindex="0">${badges}</div></div>
    <div><h4>The summary</h4><div class="pane" tabindex="0">${summary}</div></div></div>${[
    listed("Files that it no longer names", item.files_gone),
    listed("Commands that it no longer has", item.commands_gone),
    listed("Files that were read again", item.files_read_again),
  ]}</div>`;
}
