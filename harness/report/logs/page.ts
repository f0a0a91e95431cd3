/** The report of `analyze`: one file, with no script. */
import type { LogSummary } from "../../analysis/logs.ts";
import type { LabelledFate, LoggedCompactionSummary, LoggedConversation } from "../../analysis/session.ts";
import { decimal, dollars, plural, tokens } from "../../text/format.ts";
import { htmlDocument } from "../html/document.ts";
import { blocksToHtml, h, type Markup } from "../html/markup.ts";
import style from "../html/styles/logs.css" with { type: "text" };
import { costInWords, spendingTable } from "./money_sections.ts";
import { logSections } from "./sections.ts";
import { changesOf, fateInWords } from "./word_sections.ts";

const LISTED = 30;
const WIDTH = 900;
const HEIGHT = 150;
const MAX_POINTS = 450;

export function logPage(summary: LogSummary): string {
  const [heading, ...blocks] = logSections(summary, { most: LISTED });
  const name = (heading as { heading: string }).heading;
  const isCompacted = ({ compactions }: LoggedConversation): number => Number(compactions.length > 0);
  const sessions = summary.sessions.toSorted((a, b) =>
    isCompacted(b) - isCompacted(a) || (b.cost_usd ?? 0) - (a.cost_usd ?? 0)
  );
  const body = h`<h1>${name}</h1>
    <p class="alert">This page holds private text from your logs. What looks like a key is masked, but read it before you share it.</p>
    ${blocksToHtml(blocks)}
    <details><summary>Cost by day</summary>${blocksToHtml([spendingTable("day", summary.by_day)])}</details>
    <h2>Conversations</h2>
    <p class="note">The compacted ones come first, and then those that cost most. In a timeline, the line is the size of each
    call's context, ◆ is a compaction, and ● is a cache break.</p>
    ${sessions.map(conversationHtml)}`;
  return htmlDocument(name, { body, style });
}

function conversationHtml(session: LoggedConversation): Markup {
  const { file, format, project, started, calls, compactions, cache_breaks: breaks } = session;
  const facts = [
    costInWords(session),
    plural(calls, "call"),
    plural(compactions.length, "compaction"),
    plural(breaks.length, "break"),
  ];
  const title = [started?.slice(0, 10), format, project?.split(/[\\/]/).at(-1)].filter(Boolean).join(" · ");
  const breakRows = breaks.map(({ call, cause, idle_seconds: idle, tokens: missed, cost_usd }) => [
    cause,
    String(call),
    idle === null ? "unknown" : `${decimal(idle / 60)} min`,
    tokens(missed),
    cost_usd === null ? "no price" : dollars(cost_usd),
  ]);
  const breakTable = blocksToHtml([{
    table: [["likely cause", "call", "pause before", "missed", "extra cost"], ...breakRows],
  }]);
  return h`<details class="conversation"><summary><b>${title}</b>: ${facts.join(", ")}</summary>
    <p class="note">${file}</p>${timeline(session)}${followedHtml(session)}${compactions.map(compactionHtml)}
    ${
    breaks.length > 0 && h`<details><summary>${plural(breaks.length, "cache break")}</summary>${breakTable}</details>`
  }</details>`;
}

function followedHtml({ followed }: LoggedConversation): Markup | false {
  const fateHtml = (item: LabelledFate): Markup =>
    h`<div class="${item.fate}">${item.compaction}: ${fateInWords(item)}${
      item.quote && h` <q>${item.quote}</q>`
    }</div>`;
  const rows = followed.map((item) => {
    const kind = item.kind !== "message" && h`<b>${item.kind}:</b> `;
    return h`<tr><td>${item.turn}</td><td class="words">${kind}${item.text}</td><td class="fates">${
      changesOf(item).map(fateHtml)
    }</td></tr>`;
  });
  const header = h`<tr><th>message</th><th>what you wrote</th><th>from compaction</th></tr>`;
  return rows.length > 0 && h`<div class="scroll"><table><thead>${header}</thead><tbody>${rows}</tbody></table></div>`;
}

function compactionHtml(item: LoggedCompactionSummary, index: number): Markup {
  const size = (count: number | null): string => count === null ? "unknown" : tokens(count);
  const folded = (title: string, text: string | null): Markup =>
    text
      ? h`<details><summary>${title}</summary><pre>${text}</pre></details>`
      : h`<p class="note">${title}: ${text === null ? "unknown" : "none"}</p>`;
  const listed = (title: string, list: readonly string[] | null): Markup =>
    folded(list?.length ? `${title} (${list.length})` : title, list && list.join("\n"));
  return h`<section class="rewrite"><h3>◆ Compaction ${index + 1}, before call ${item.call}: from ${
    size(item.tokens_before)
  } to ${size(item.tokens_after)} tokens</h3>
    ${folded("Summary", item.summary)}${listed("Files that it no longer names", item.files_gone)}
    ${listed("Commands that it no longer has", item.commands_gone)}${
    listed("Files that were read again", item.files_read_again)
  }</section>`;
}

function timeline({ context, compactions, cache_breaks: breaks }: LoggedConversation): Markup | false {
  if (context.length === 0) return false;
  const highest = context.reduce((most, size) => Math.max(most, size), 1);
  const x = (call: number): number => Math.round(10 + (WIDTH - 20) * (call - 1) / Math.max(1, context.length));
  const y = (size: number): number => Math.round(HEIGHT - 22 - (HEIGHT - 46) * size / highest);
  const stride = Math.ceil(context.length / MAX_POINTS);
  const points = context.flatMap((size, index) => index % stride === 0 ? `${x(index + 1)},${y(size)}` : []).join(" ");
  const compactionMarks = compactions.map(({ call }, index) =>
    h`<g class="compaction"><title>Compaction ${index + 1}</title><path d="M${x(call)} ${y(0)}V${
      y(highest)
    }"/><text x="${x(call)}" y="${y(0) + 5}">◆</text></g>`
  );
  const breakMarks = breaks.map(({ call, cause, cost_usd }) =>
    h`<circle cx="${x(call)}" cy="${y(context[call - 1]!)}" r="4"><title>Call ${call}: ${cause}, ${
      dollars(cost_usd)
    }</title></circle>`
  );
  const label = `The context over ${plural(context.length, "call")}, up to ${tokens(highest)} tokens`;
  return h`<div class="scroll"><svg class="timeline" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${label}">
    <path class="axis" d="M10 ${y(highest)}H${WIDTH - 10}M10 ${y(0)}H${WIDTH - 10}"/><text x="10" y="16">${
    tokens(highest)
  } tokens</text>
    <text x="10" y="${HEIGHT - 4}">call 1</text><text x="${WIDTH - 10}" y="${
    HEIGHT - 4
  }" text-anchor="end">call ${context.length}</text>
    <polyline points="${points}"/>${compactionMarks}${breakMarks}</svg></div>`;
}
