/** What the page opens with: what went wrong and what to change, each with links to its evidence. */
import type { Advice } from "../../../analysis/advice.ts";
import type { LogSummary } from "../../../analysis/logs.ts";
import { groupBy, ratio, total } from "../../../math/totals.ts";
import { dollars, percent, plural } from "../../../text/format.ts";
import { brief } from "../../../text/shorten.ts";
import { adviceWords } from "../../logs/advice_words.ts";
import { byHarm } from "../../logs/incident_sections.ts";
import { CAUSE_MEANINGS, partName } from "../../logs/money_sections.ts";
import { type Address, linkTo } from "../address.ts";
import { sectionId } from "../layout.ts";
import { type Content, h, type Markup, note } from "../markup.ts";
import { incidentHeading, incidentHtml } from "./incidents.ts";
import { breaksInWords, linkInto, type Listed, lostAt } from "./listed.ts";
import { resultPlace, subjectOf } from "./notes.ts";

const MAX_INCIDENTS = 2;
const MAX_ADVICE = 2;
const MAX_BARS = 5;
const MAX_LINES = 3;

export function findingsHtml(summary: LogSummary, all: readonly Listed[]): Markup {
  const findings = [
    ...incidentFindings(all, MAX_INCIDENTS),
    ...summary.advice.slice(0, MAX_ADVICE).map(adviceFinding),
    contextFinding(summary, all),
    breakFinding(summary, all),
    lossFinding(all),
  ].filter(Boolean);
  return findings.length > 0 ? h`<div class="findings">${findings}</div>` : note("Nothing stands out in these logs.");
}

function finding(kind: "bad" | "doubt" | "saving" | "cost", heading: string, body: Content): Markup {
  return h`<div class="finding ${kind}"><h3>${heading}</h3>${body}</div>`;
}

function listLink(address: Address, text: string): Markup {
  return h`<a href="${linkTo(address)}">${text}</a>`;
}

function whereInWords({ entry }: Listed): string {
  return [entry.started?.slice(0, 10), entry.agent, entry.project].filter(Boolean).join(" · ");
}

/** The worst come first. */
export function incidentFindings(all: readonly Listed[], most: number): Markup[] {
  const found = all.flatMap((listed) => listed.session.incidents.map((incident) => ({ incident, listed })));
  const others = found.length > most &&
    h` · ${listLink({ has: "incident", sort: "incidents" }, `All ${found.length} incidents`)}`;
  return found.sort((a, b) => byHarm(a.incident, b.incident)).slice(0, most).map(({ incident, listed }) => {
    const where = h`<p class="note">${whereInWords(listed)}${others}</p>`;
    return finding("bad", incidentHeading(incident), [incidentHtml(incident, listed), where]);
  });
}

/** Those that led to no incident. */
function lossFinding(all: readonly Listed[]): Markup | false {
  const losses = all.flatMap((listed) => {
    const { followed, incidents } = listed.session;
    const harmless = followed.filter(({ turn }) => !incidents.some(({ given_turn }) => given_turn === turn));
    return harmless.filter(lostAt).map((item) => ({ item, listed }));
  });
  const latest = [...groupBy(losses.toReversed(), ({ item }) => item.text).values()].map((same) => same[0]!);
  const lines = latest.slice(0, MAX_LINES).map(({ item, listed }) =>
    h`<li><q>${brief(item.text, 140)}</q> ${linkInto(listed, `turn-${item.turn}`, "told")}, ${
      linkInto(listed, `compaction-${lostAt(item)}`, "dropped")
    }</li>`
  );
  return latest.length > 0 &&
    finding("doubt", `Compaction dropped or changed ${plural(latest.length, "likely instruction")}`, [
      h`<ul class="plain">${lines}</ul><p>No harm from that was found, and a summary may have them in other words.
    <code>harnesslab protect</code> restores your instructions after each compaction.</p>`,
      h`<p class="note">${listLink({ has: "loss" }, "The conversations that lost one")}</p>`,
    ]);
}

function adviceFinding(advice: Advice): Markup {
  const { saving, price, setting, test } = adviceWords(advice);
  const { format: agent, budget } = advice;
  const evidence = budget
    ? listLink({ agent, sort: "context" }, "The largest contexts")
    : listLink({ agent, sort: "breaks" }, "The dearest cache breaks");
  return finding("saving", saving.replace(/\.$/, ""), [
    h`<p>${price}</p><p>${setting}</p><details><summary>How to test it</summary><p>${test}</p></details>`,
    h`<p class="note">${evidence} · <a href="#${sectionId("What if (estimates)")}">The estimate</a></p>`,
  ]);
}

function contextFinding(
  { context_parts: parts, largest_results: [result] }: LogSummary,
  all: readonly Listed[],
): Markup | false {
  const whole = total(parts.map(({ cost_usd }) => cost_usd ?? 0))!;
  if (whole <= 0) return false;
  const bars = parts.slice(0, MAX_BARS).map((part): Bar => [partName(part), part.cost_usd ?? 0]);
  const listed = result &&
    all.find(({ session }) =>
      session.file === result.file &&
      session.largest_results.some(({ call, cost_usd }) => call === result.call && cost_usd === result.cost_usd)
    );
  const dearest = listed &&
    h`${
      linkInto(listed, resultPlace(result), `The dearest single result cost ${dollars(result.cost_usd)}`)
    } · ${result.tool} ${subjectOf(result.about)}`;
  return finding("cost", `What filled ${dollars(whole)} of input (estimate)`, [
    barsHtml(bars, whole),
    dearest && h`<p class="note">${dearest}</p>`,
  ]);
}

function breakFinding({ total: spent }: LogSummary, all: readonly Listed[]): Markup | false {
  const breaks = all.flatMap((listed) =>
    listed.session.cache_breaks.map(({ cause, call, cost_usd }) => ({ cause, call, usd: cost_usd ?? 0, listed }))
  ).sort((a, b) => b.usd - a.usd);
  const costOf = (some: typeof breaks): number => total(some.map(({ usd }) => usd))!;
  const whole = costOf(breaks);
  if (whole <= 0) return false;
  const causes = [...groupBy(breaks, ({ cause }) => cause).values()].sort((a, b) => costOf(b) - costOf(a));
  const rows = causes.slice(0, MAX_BARS).map((same): Bar => {
    const { cause } = same[0]!;
    return [
      listLink({ has: `break:${cause}`, sort: "breaks" }, `${cause}: ${plural(same.length, "break")}`),
      costOf(same),
    ];
  });
  const worst = causes[0]![0]!.cause;
  const meaning = CAUSE_MEANINGS[worst];
  const { listed, call, usd } = breaks[0]!;
  return finding(
    "cost",
    `Cache breaks cost ${breaksInWords(all)},  ${percent(ratio(whole, spent.cost_usd))} of the bill`,
    [
      barsHtml(rows, whole),
      meaning && h`<p><b>${worst}</b>: ${meaning}</p>`,
      h`<p class="note">${linkInto(listed, `call-${call}`, `The dearest one cost ${dollars(usd)}`)} · ${
        whereInWords(listed)
      }</p>`,
    ],
  );
}

type Bar = readonly [label: Content, usd: number];

function barsHtml(bars: readonly Bar[], whole: number): Markup {
  const items = bars.map(([label, usd]) =>
    h`<li style="--share:${(100 * usd / whole).toFixed(1)}%"><span>${label}</span><b>${dollars(usd)}</b></li>`
  );
  return h`<ul class="bars">${items}</ul>`;
}
