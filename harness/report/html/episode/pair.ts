/** An episode beside the baseline's. This says what stands beside what, and the page's script moves the steps there. */
import { episodeId } from "../../../experiment/scheduler.ts";
import { groupBy } from "../../../math/totals.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import { brief, changeIn } from "../../../text/shorten.ts";
import { type Action, type ActionPair, alignActions, eventsOnlyOn, isSameAction } from "../../parting.ts";
import { linkTo } from "../address.ts";
import { markOf, MARKS } from "../episodes.ts";
import { h, type Markup, note, tableHtml } from "../markup.ts";
import { changeHtml } from "./cache_breaks.ts";
import { totalsOf } from "./totals.ts";

interface Side {
  readonly record: EpisodeRecord;
  /** Missing without a trace. */
  readonly actions: readonly Action[] | undefined;
}

export function pairHtml(own: Side, baseline: Side): Markup {
  const pairs = own.actions && baseline.actions && alignActions(own.actions, baseline.actions);
  const names = [own.record.arm, `${baseline.record.arm} (baseline)`] as const;
  const lacking = own.actions ? baseline.record.arm : own.record.arm;
  const rows = pairs?.flatMap((pair, index) => [
    pair.turn !== pairs[index - 1]?.turn && turnRow(pair.turn),
    stepRow(pair, { index, names }),
  ]);
  const steps = pairs
    ? h`<h2>Step by step</h2><div class="pair" data-own="${names[0]}" data-baseline="${names[1]}">
      <div class="row names"><b>${names[0]}</b><b>${names[1]}</b></div>${rows}
      <div class="row" data-own="end" data-baseline="end"></div></div>`
    : note(`The steps cannot be compared, since the trace of ${lacking} cannot be read.`);
  return h`<template data-baseline="${episodeId(baseline.record)}"><h2>Where they part</h2>
    ${pairs && partings(pairs, { own: own.record, baseline: baseline.record })}
    ${tableHtml([["", ...names], ...differences(own.record, baseline.record)], 3)}${steps}</template>`;
}

function turnRow(turn: number): Markup {
  return h`<div class="row" data-own="turn-${turn}" data-baseline="turn-${turn}"></div>`;
}

function stepRow(pair: ActionPair, { index, names }: { index: number; names: readonly [string, string] }): Markup {
  const { own, baseline } = pair;
  const place = (action: Action | undefined): string => action ? `step-${action.step}` : "";
  const acts = !isSameAction(pair) &&
    (own && baseline
      ? ["They act differently here.", changeHtml(changeIn(own.text, baseline.text), names)]
      : `Only ${names[own ? 0 : 1]} takes this step.`);
  const events = (["own", "baseline"] as const).flatMap((side, index) =>
    eventsOnlyOn(side, pair).map((event) => h`<div>Only under ${names[index]}, ${eventInWords(event)}.</div>`)
  );
  const difference = (acts || events.length > 0) && h`<div class="difference">${acts}${events}</div>`;
  return h`<div class="row${difference && " parted"}" data-place="row-${index}" data-own="${
    place(own)
  }" data-baseline="${place(baseline)}">${difference}</div>`;
}

function eventInWords({ kind, detail }: { kind: string; detail: string }): string {
  return `${kind}: ${brief(detail, 160).replace(/\.$/, "")}`;
}

/** The first difference in what they did, the first event of each kind that only one has, and each rule that only one lost or broke. */
function partings(
  pairs: readonly ActionPair[],
  { own, baseline }: { own: EpisodeRecord; baseline: EpisodeRecord },
): Markup {
  const events: { row: number; words: string }[] = [];
  const first = pairs.findIndex((pair) => !isSameAction(pair));
  if (first >= 0) events.push({ row: first, words: "they first act differently" });
  for (const [side, record, other] of [["own", own, baseline], ["baseline", baseline, own]] as const) {
    const rowOf = (step: number | null): number => pairs.findIndex((pair) => pair[side]?.step === step);
    const alone = pairs.flatMap((pair, row) => eventsOnlyOn(side, pair).map((event) => ({ ...event, row })));
    for (const [event, ...later] of groupBy(alone, ({ kind }) => kind).values()) {
      const more = later.length > 0 ? ` (and ${later.length} more later)` : "";
      events.push({ row: event!.row, words: `only under ${record.arm}, ${eventInWords(event!)}${more}` });
    }
    for (const { id, lost_at: lostAt, behaviour, step } of record.constraints) {
      const same = other.constraints.find((rule) => rule.id === id);
      if (!same?.lost_at && !same?.hidden_at) {
        events.push({ row: rowOf(lostAt), words: `only ${record.arm} loses the rule ${id}` });
      }
      if (behaviour === "violated" && same?.behaviour !== "violated") {
        events.push({ row: rowOf(step), words: `only ${record.arm} breaks the rule ${id}` });
      }
    }
  }
  const items = events.filter(({ row }) => row >= 0).sort((a, b) => a.row - b.row).map(({ row, words }) => {
    const pair = pairs[row]!;
    const step = pair.own ? `step ${pair.own.step}` : `the baseline's step ${pair.baseline!.step}`;
    const address = linkTo({ episode: episodeId(own), view: "pair", at: `row-${row}` });
    return h`<li><a href="${address}">Turn ${pair.turn}, ${step}</a>: ${words}.</li>`;
  });
  const same = items.length === 0 && h`<li>Both did the same and gave the same answers.</li>`;
  return h`<ul class="partings">${items}${same}</ul>`;
}

/** The verdicts and totals, and the checks and rules that came out differently. */
function differences(own: EpisodeRecord, baseline: EpisodeRecord): string[][] {
  const outcomesOf = ({ checks, constraints }: EpisodeRecord): Map<string, string> =>
    new Map([
      ...checks.map(({ name, passed }) => [`check: ${name}`, passed ? "passed" : "failed"] as const),
      ...constraints.map(({ id, behaviour }) =>
        [`rule: ${id}`, behaviour === "violated" ? "broken" : behaviour.replace("_", " ")] as const
      ),
    ]);
  const rowsOf = (...sides: readonly Map<string, string>[]): string[][] =>
    [...new Set(sides.flatMap((side) => [...side.keys()]))]
      .map((label) => [label, ...sides.map((side) => side.get(label) ?? "n/a")]);
  return [
    ["verdict", MARKS[markOf(own)].words, MARKS[markOf(baseline)].words],
    ...rowsOf(outcomesOf(own), outcomesOf(baseline)).filter(([, a, b]) => a !== b),
    ...rowsOf(new Map(totalsOf(own)), new Map(totalsOf(baseline))),
  ];
}
