/** One conversation, but for its transcript. The page's script adds that, with the timeline, when it is opened. */
import type { LabelledFate } from "../../../analysis/session.ts";
import { ratio } from "../../../math/totals.ts";
import { dollars, duration, percent, plural, tokens } from "../../../text/format.ts";
import { changesOf, fateInWords } from "../../logs/word_sections.ts";
import { tilesHtml } from "../layout.ts";
import { type Content, h, type Markup, note, tableHtml } from "../markup.ts";
import { incidentHeading, incidentHtml } from "./incidents.ts";
import { breaksInWords, linkInto, type Listed } from "./listed.ts";
import { notesHtml, resultPlace, sizesInWords, subjectOf } from "./notes.ts";

const LISTED_BREAKS = 5;

export function conversationHtml(listed: Listed): Markup {
  const { session, entry } = listed;
  const facts = [entry.started, entry.agent, session.project, session.simulated && "simulated"].filter(Boolean);
  const incidents = session.incidents.map((incident) =>
    h`<div class="finding bad"><h3>${incidentHeading(incident)}</h3>${incidentHtml(incident, listed)}</div>`
  );
  const copies = session.copied_calls > 0 &&
    note(`It shares ${plural(session.copied_calls, "call")} with another log. Their cost counts there.`);
  return h`<div class="episode logged"><nav class="outline" aria-label="Messages"></nav><div class="body" data-place="top">
    <h1>${entry.title}</h1>${note(facts.join(" · "))}${totalsHtml(listed)}${copies}<div class="timeline"></div>
    <div class="findings">${incidents}</div>${momentsHtml(listed)}${instructionsHtml(listed)}
    <h2>Conversation</h2><div class="transcript"></div>
    <p class="note">Replies and commands are shortened, and results left out. The log has them whole: ${session.file}</p>
    ${notesHtml(listed)}</div></div>`;
}

function totalsHtml(listed: Listed): Markup {
  const { session, entry, transcript } = listed;
  const { usage } = session;
  return tilesHtml([
    ["cost", entry.cost],
    ["your messages", String(transcript.messages)],
    ["calls", String(session.calls)],
    ["largest context", tokens(entry.figures.context)],
    ["cache hits", percent(ratio(usage.cached, usage.prompt))],
    ["cache breaks", breaksInWords([listed])],
  ]);
}

/** The marks of the timeline as links, which the keyboard can reach. */
function momentsHtml(listed: Listed): Content {
  const { compactions, cache_breaks, largest_results } = listed.session;
  const compactionItems = compactions.map((item, index) =>
    h`<li>${linkInto(listed, `compaction-${index + 1}`, `Compaction ${index + 1}`)}: ${sizesInWords(item)}</li>`
  );
  const breaks = cache_breaks.toSorted((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.tokens - a.tokens);
  const breakItems = breaks.map(({ call, cause, idle_seconds: pause, cost_usd }) => {
    const price = cost_usd === null ? "no price" : dollars(cost_usd);
    const after = pause !== null && pause >= 60 && `, after ${duration(pause)}`;
    return h`<li>${linkInto(listed, `call-${call}`, `Call ${call}`)}: <b>${price}</b>, ${cause}${after}</li>`;
  });
  const resultItems = largest_results.map((result) => {
    const size = result.cost_usd === null ? `${tokens(result.tokens)} tokens` : dollars(result.cost_usd);
    return h`<li>${linkInto(listed, resultPlace(result), result.tool)}: <b>${size}</b>, ${
      subjectOf(result.about)
    }</li>`;
  });
  const rest = breakItems.slice(LISTED_BREAKS);
  const lists = [
    compactions.length > 0 && h`<div><h3>◆ Compactions</h3><ul class="plain">${compactionItems}</ul></div>`,
    breaks.length > 0 &&
    h`<div><h3>● Cache breaks, by price</h3><ul class="plain">${breakItems.slice(0, LISTED_BREAKS)}</ul>${
      rest.length > 0 && h`<details><summary>${rest.length} more</summary><ul class="plain">${rest}</ul></details>`
    }</div>`,
    resultItems.length > 0 && h`<div><h3>The dearest results</h3><ul class="plain">${resultItems}</ul></div>`,
  ];
  return h`<div class="moments">${lists}</div>`;
}

function instructionsHtml(listed: Listed): Content {
  const fateHtml = (item: LabelledFate): Markup =>
    h`<div>${
      linkInto(listed, `compaction-${item.compaction}`, `From compaction ${item.compaction}`)
    }: <b class="${item.fate}">${fateInWords(item)}</b>${item.quote && h` <q>${item.quote}</q>`}</div>`;
  const rows = listed.session.followed.filter(({ kind }) => kind !== "message").map((item) => [
    linkInto(listed, `turn-${item.turn}`, h`<samp>${item.text}</samp>`),
    changesOf(item).map(fateHtml),
  ]);
  return rows.length > 0 &&
    h`<h2>Your instructions</h2>${tableHtml([["what you wrote", "in the context"], ...rows], 2)}`;
}
