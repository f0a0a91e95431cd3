/** The page of `analyze` and `record`: findings, the conversations, and then every table. */
import { closeSync, openSync, writeFileSync } from "node:fs";
import { spentOn } from "../../../analysis/cost.ts";
import type { LogSummary, SpentBy } from "../../../analysis/logs.ts";
import { ratio, total } from "../../../math/totals.ts";
import { PRIVATE_FILE } from "../../../sandbox/private_files.ts";
import { percent, plural } from "../../../text/format.ts";
import { oneLine } from "../../blocks.ts";
import { costInWords, spendingTable } from "../../logs/money_sections.ts";
import { logSections } from "../../logs/sections.ts";
import { linkTo } from "../address.ts";
import { chartHtml, colourAt } from "../chart.ts";
import { htmlDocument } from "../document.ts";
import { type Choice, filtersHtml, overviewLayout, section, selectHtml, tilesHtml, viewerHtml } from "../layout.ts";
import { blocksToHtml, h, type Markup, note } from "../markup.ts";
import { indexHtml, packed, stored } from "../packed.ts";
import { conversationsScript } from "../script.ts";
import { conversationHtml } from "./conversation.ts";
import { findingsHtml, incidentFindings } from "./findings.ts";
import { breaksInWords, type ConversationIndex, listConversations, type Listed } from "./listed.ts";
import { linkedSections } from "./tables.ts";

const LISTED = 30;
const DAY_MS = 86_400_000;
/** Over a longer time, only the days that have calls get a place. */
const MAX_DAYS = 400;

const FEATURES: Readonly<Record<string, string>> = {
  incident: "an incident",
  loss: "a lost instruction",
  compaction: "a compaction",
};

const ORDERS: readonly Choice[] = [
  ["newest", "newest"],
  ["oldest", "oldest"],
  ["incidents", "most incidents"],
  ["compactions", "most compactions"],
  ["breaks", "cost of breaks"],
  ["context", "largest context"],
  ["calls", "most calls"],
];

export function logPage(summary: LogSummary): string {
  return [...pageParts(summary)].join("");
}

/** Part by part, since the page of many logs is large. Only its owner can read the file. */
export function writeLogPage(summary: LogSummary, path: string): void {
  const file = openSync(path, "w", PRIVATE_FILE.mode);
  try {
    for (const part of pageParts(summary)) writeFileSync(file, part);
  } finally {
    closeSync(file);
  }
}

function pageParts(summary: LogSummary): Generator<string> {
  const all = listConversations(summary);
  const [first, incidents, ...tables] = linkedSections(logSections(summary, { most: LISTED }), all);
  const stories = incidentFindings(all, LISTED);
  const header = h`<h1>${first!.heading}</h1>${
    note(
      `Costs are list prices. Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local time"}. ` +
        "This page holds private text from your logs. What looks like a key is masked, but read the page before you share it.",
    )
  }${totalsHtml(summary, all)}`;
  const overview = overviewLayout(header, [
    ...section("Findings", findingsHtml(summary, all)),
    ...section("Conversations", h`${dayChart(summary)}${listHtml(all)}`),
    stories.length > 0 ? { ...incidents!, content: [h`<div class="findings">${stories}</div>`] } : incidents!,
    ...tables,
  ]);
  const index: ConversationIndex = { entries: all.map(({ entry }) => entry) };
  const body = h`<div class="logged">${overview}</div>${viewerHtml("conversation")}${indexHtml(index)}`;
  return htmlDocument(first!.heading, { body, script: conversationsScript(), late: storedParts(all) });
}

/** In the order of the list, so that its first rows can be opened first. */
function* storedParts(all: readonly Listed[]): Generator<Markup> {
  for (const listed of all.toSorted((a, b) => b.entry.figures.usd - a.entry.figures.usd)) {
    yield packed(`conversation:${listed.entry.id}`, conversationHtml(listed));
    yield stored(`transcript:${listed.entry.id}`, listed.transcript.packed);
  }
}

function totalsHtml({ total: spent, by_day }: LogSummary, all: readonly Listed[]): Markup {
  const sum = (name: keyof Listed["entry"]["figures"]): number => total(all.map(({ entry }) => entry.figures[name]))!;
  return tilesHtml([
    ["cost", costInWords(spent)],
    ...weekTiles(by_day),
    ["cache hits", percent(ratio(spent.usage.cached, spent.usage.prompt))],
    ["cache breaks", breaksInWords(all)],
    ["compactions", String(sum("compactions"))],
    ["incidents", String(sum("incidents"))],
  ]);
}

/** Of the last two weeks in the logs, if they reach back that far. */
function weekTiles(byDay: SpentBy): [string, string][] {
  const days = byDay.filter(({ name }) => name !== "unknown");
  const last = days.at(-1)?.name ?? "";
  const age = ({ name }: SpentBy[number]): number => (Date.parse(last) - Date.parse(name)) / DAY_MS;
  if (!days[0] || age(days[0]) < 13) return [];
  const cost = (week: number): string => {
    const rows = days.filter((row) => Math.floor(age(row) / 7) === week);
    return rows.length > 0 ? costInWords(spentOn(rows)) : "no calls";
  };
  return [[`7 days to ${last.slice(5)}`, cost(0)], ["the 7 before", cost(1)]];
}

function dayChart({ by_day }: LogSummary): Markup | false {
  const known = new Map(by_day.filter(({ name }) => name !== "unknown").map((row) => [row.name, row]));
  if (known.size < 2) return false;
  const days = everyDay([...known.keys()]);
  const tips = days.map((day) => {
    const row = known.get(day);
    return row ? `${day}: ${costInWords(row)}, ${plural(row.calls, "call")}` : day;
  });
  const data = days.map((day, index) => ({ value: [index, known.get(day)?.cost_usd ?? 0] }));
  const chart = chartHtml({
    title: "Cost by day. Choose a day to list its conversations",
    description: ["The table below has the figures"],
    series: [{ type: "bar", name: "cost", color: colourAt(0), barMinWidth: 3, barMaxWidth: 40, barMinHeight: 0, data }],
    xAxis: { type: "category", data: days, axisLabel: { hideOverlap: true } },
    yAxis: { type: "value", splitNumber: 3, axisLabel: { formatter: "${value}" } },
    height: 150,
    tips,
    links: days.map((day) => known.has(day) ? linkTo({ since: day, until: day }) : ""),
  });
  return h`${chart}<details><summary>As a table</summary>${blocksToHtml([spendingTable("day", by_day)])}</details>`;
}

/** From the first of these sorted days to the last. */
function everyDay(days: readonly string[]): readonly string[] {
  const first = Date.parse(days[0]!);
  const length = (Date.parse(days.at(-1)!) - first) / DAY_MS + 1;
  if (!(length <= MAX_DAYS)) return days;
  return Array.from({ length }, (_, index) => new Date(first + index * DAY_MS).toISOString().slice(0, 10));
}

function listHtml(all: readonly Listed[]): Markup {
  const entries = all.map(({ entry }) => entry);
  const distinct = (names: readonly string[]): string[] => [...new Set(names.map(oneLine))].sort();
  const named = (names: readonly string[]): Choice[] => distinct(names).map((name) => [name, name]);
  const features = distinct(entries.flatMap(({ has }) => has));
  const featureChoices = [
    ...Object.entries(FEATURES).filter(([name]) => features.includes(name)),
    ...features.filter((name) => name.startsWith("break:")).map((name): Choice => [name, name.replace(":", ": ")]),
  ];
  const fields = [
    selectHtml("agent", { label: "Agent", choices: named(entries.map(({ agent }) => agent)) }),
    selectHtml("project", { label: "Project", choices: named(entries.map(({ project }) => project)) }),
    selectHtml("has", { label: "With", choices: featureChoices, unset: "anything" }),
    selectHtml("sort", { label: "Sort by", choices: ORDERS, unset: "highest cost" }),
    h`<label>From<input name="since" type="date"></label>`,
    h`<label>To<input name="until" type="date"></label>`,
  ];
  return h`${filtersHtml(fields, { noun: "conversation", searched: "messages, commands, files, summaries" })}
    <div id="matches"><div class="scroll"><table><thead><tr><th>conversation</th><th class="figure">cost</th>
    <th class="figure">calls</th><th class="figure">context</th><th class="figure">breaks</th></tr></thead>
    <tbody></tbody></table></div><button type="button">Show more</button></div>`;
}
