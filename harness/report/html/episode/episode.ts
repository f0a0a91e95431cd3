/** One episode, to read: why it ended as it did, and then the evidence. */
import { episodeId } from "../../../experiment/scheduler.ts";
import { failureCauses } from "../../../grading/failure.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import { plainOutput } from "../../../text/terminal_output.ts";
import { stepsOf } from "../../../trajectory/steps.ts";
import type { Trajectory } from "../../../trajectory/trajectory.ts";
import { type Action, actionsIn } from "../../parting.ts";
import { linkTo } from "../address.ts";
import { chartRow } from "../chart.ts";
import { type Episodes, markOf, MARKS, type TraceFault } from "../episodes.ts";
import { folded, h, type Markup, note } from "../markup.ts";
import { stepCharts } from "../step_charts.ts";
import { breakTable } from "./cache_breaks.ts";
import { casesHtml } from "./cases.ts";
import { contextOf, type EpisodeContext } from "./context.ts";
import { conversationHtml } from "./conversation.ts";
import { type ResultHtml, resultInPlace } from "./messages.ts";
import { outlineHtml } from "./outline.ts";
import { pairHtml } from "./pair.ts";
import { printedLink } from "./printed.ts";
import { rulesHtml, ruleTrail } from "./rules.ts";
import { totalsHtml } from "./totals.ts";

export interface RenderedEpisode {
  readonly html: Markup;
  /** For the episodes that have this one as their baseline. Missing without a trace. */
  readonly actions: readonly Action[] | undefined;
  readonly fault: TraceFault | undefined;
}

interface Options {
  readonly episodes: Episodes;
  readonly resultHtml?: ResultHtml;
  readonly baselineActions?: readonly Action[] | undefined;
}

export function episodeHtml(
  record: EpisodeRecord,
  { episodes, resultHtml = resultInPlace, baselineActions }: Options,
): RenderedEpisode {
  if (record.cases) return { html: caseEpisodeHtml(record, episodes), actions: undefined, fault: undefined };
  const trace = episodes.trace(record);
  const { trajectory, fault } = trace;
  const steps = trajectory ? stepsOf(trajectory) : [];
  const context = contextOf(record, { episodes, trajectory, steps });
  const actions = trajectory && actionsIn(trajectory, steps);
  const baseline = episodes.baselineOf(record);
  const answered = steps.filter(({ call }) => call.reply).map(({ number }) => number);
  const mark = markOf(record);
  const html = h`<div class="episode">${trajectory && outlineHtml(context)}<div class="body" data-place="top">
    <h1>${record.task} · ${record.arm} · run ${record.run} <span class="badge ${mark}">${MARKS[mark].words}</span></h1>
    ${reasonHtml(context)}${trace.fault && h`<p class="absent">${trace.explanation}</p>`}${viewLinks(record, episodes)}
    <div class="single">${[
    totalsHtml(record),
    rulesHtml(context),
    checksHtml(record),
    breakTable(context),
    chartRow(stepCharts([{ name: record.arm, records: [record] }], answered)),
    trajectory && [
      h`<h2>Conversation</h2>`,
      conversationHtml({ ...context, trajectory, resultHtml }),
      diffHtml(trajectory),
    ],
  ]}</div></div>${baseline && pairHtml({ record, actions }, { record: baseline, actions: baselineActions })}</div>`;
  return { html, actions, fault };
}

function caseEpisodeHtml(record: EpisodeRecord, episodes: Episodes): Markup {
  const others = episodes.othersOf(record).map((other) =>
    h` <a href="${linkTo({ episode: episodeId(other) })}">${other.arm}</a>`
  );
  const causes = failureCauses(record).map(({ sentence }) => h`<li><samp>${sentence}</samp></li>`);
  return h`<div class="episode"><div class="body" data-place="top"><h1>${record.task} · ${record.arm}</h1>
    ${
    causes.length > 0 &&
    h`<div class="reason ${record.verdict}"><h2>Why it failed</h2><ul class="plain">${causes}</ul></div>`
  }
    <p class="note">What only one side lost is marked.${
    others.length > 0 && [" The same conversation under:", others]
  }</p>
    ${casesHtml(record, episodes)}</div></div>`;
}

function reasonHtml(context: EpisodeContext): Markup | false {
  const { record, rules } = context;
  if (record.verdict === "pass") return false;
  const items = failureCauses(record).map(({ sentence, rule }) =>
    h`<li><samp>${sentence}</samp>${rule && ruleTrail(rules.find(({ id }) => id === rule.id)!, context)}</li>`
  );
  const printed = record.stop !== "done" && printedLink(context, context.trajectory?.turns.length ?? 0);
  const heading = record.verdict === "error" ? "Why it has no verdict" : "Why it failed";
  return h`<div class="reason ${record.verdict}"><h2>${heading}</h2><ul class="plain">${items}</ul>${printed}</div>`;
}

/** To this episode beside the baseline's, and to the same task and run under the other arms. */
function viewLinks(record: EpisodeRecord, episodes: Episodes): Markup | false {
  const episode = episodeId(record);
  const baseline = episodes.baselineOf(record);
  const compared = episodes.comparedWith(record);
  const others = episodes.othersOf(record).map((other) => {
    const { sign, words } = MARKS[markOf(other)];
    const address = linkTo({ episode: episodeId(other), view: compared.includes(other) ? "pair" : undefined });
    return h` <a href="${address}" class="${markOf(other)}" title="${words}">${sign} ${other.arm}</a>`;
  });
  const tabs = baseline && h`<a class="button" data-view="" href="${linkTo({ episode })}">This episode</a>
    <a class="button" data-view="pair" href="${linkTo({ episode, view: "pair" })}">Beside ${baseline.arm}</a>`;
  const label = compared.length > 0 ? "See it beside" : "The same run under";
  return others.length > 0 && h`<p class="views">${tabs}<span class="note">${label}:${others}</span></p>`;
}

function checksHtml({ checks }: EpisodeRecord): Markup {
  const list = (some: EpisodeRecord["checks"]): Markup =>
    h`<ul class="plain">${
      some.map(({ name, passed, evidence, output }) => {
        const verdict = passed ? "pass" : "fail";
        return h`<li><span class="badge ${verdict}">${verdict}</span> <b>${name}</b>: <samp>${evidence}</samp>${
          output && folded("Output", plainOutput(output))
        }</li>`;
      })
    }</ul>`;
  const passed = checks.filter(({ passed }) => passed);
  const failed = checks.filter(({ passed }) => !passed);
  return h`<h2>Checks</h2>${checks.length === 0 && note("No check ran.")}${failed.length > 0 && list(failed)}${
    passed.length > 0 &&
    h`<details><summary>${passed.length} of ${checks.length} passed</summary>${list(passed)}</details>`
  }`;
}

function diffHtml({ finalFiles }: Trajectory): Markup {
  const shades: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk" };
  // One span for each run of lines that start alike.
  const runs = finalFiles?.patch.match(/(?:\+[^\n]*\n?)+|(?:-[^\n]*\n?)+|[^\n]+\n?|\n/g) ?? [];
  const spans = runs.map((run) => shades[run[0]!] ? h`<span class="${shades[run[0]!]}">${run}</span>` : run);
  const empty = note(finalFiles ? "No file changed." : "The episode ended before its files were compared.");
  return h`<section data-place="diff"><h2>Diff</h2>${
    finalFiles?.patch ? h`<pre class="patch">${spans}</pre>` : empty
  }</section>`;
}
