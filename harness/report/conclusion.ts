/** The conclusion in plain words, and the table of comparisons behind it. */
import type { Metric } from "../experiment/settings.ts";
import { type Comparison, METRIC_NAMES } from "../statistics/compare.ts";
import type { Decision } from "../statistics/decision.ts";
import type { Sensitivity } from "../statistics/power.ts";
import type { Summary } from "../statistics/summary.ts";
import { ALPHA } from "../statistics/tests.ts";
import { percent, plural, points, pValue, signed, some } from "../text/format.ts";
import type { Block } from "./blocks.ts";
import { choiceInWords } from "./choice_text.ts";

const ONLY = "on these tasks only";

/** A comparison as a change: in points of a rate, or in percent of the cost. */
export function changeOf(
  { metric, difference, interval, ratio, ratio_interval }: Comparison,
): { value: number; range: readonly number[] | undefined } {
  if (metric !== "cost") return { value: difference * 100, range: interval?.map((end) => end * 100) };
  return { value: (ratio! - 1) * 100, range: ratio_interval?.map((end) => (end - 1) * 100) };
}

export function effectOf(comparison: Comparison): [size: string, interval: string] {
  const { value, range } = changeOf(comparison);
  const mark = comparison.metric === "cost" ? "%" : "";
  return [`${signed(value)}${mark || " points"}`, range?.map((end) => endInWords(end) + mark).join(" to ") ?? "n/a"];
}

/** An interval that leaves out 0 must not read as one that ends there. */
function endInWords(end: number): string {
  if (end === 0 || signed(end) !== "0") return signed(end);
  return `${end < 0 ? "-" : "+"}${Math.max(0.01, Math.abs(end)).toFixed(2)}`;
}

/** The interval is not corrected for the number of arms. So where the correction changes the verdict, both p are given. */
export function evidenceInWords(comparison: Comparison): string {
  const { p, p_adjusted } = comparison;
  const test = p <= ALPHA && p_adjusted > ALPHA
    ? `p ${pValue(p)}, but p ${pValue(p_adjusted)} when corrected for the number of arms`
    : `p ${pValue(p_adjusted)}`;
  return changeOf(comparison).range ? `95% interval ${effectOf(comparison)[1]}, ${test}` : test;
}

export function conclusion(summary: Summary): Block[] {
  const { decisions, sensitivity, primary_metric, within_task } = summary;
  if (decisions.length === 0) return [];
  const gaps = summary.comparisons.filter(({ metric }) => metric === "pass_rate")
    .flatMap(({ arm, incomplete_pairs }) => incomplete_pairs.map(({ task, run }) => `${task} run ${run} (${arm})`));
  return [
    { heading: `Conclusion${summary.simulated ? " (simulated)" : ""}` },
    ...summary.choice ? [{ text: choiceInWords(summary.choice, summary.arms) }] : [],
    { items: decisions.map((decision) => verdict(decision, summary)) },
    {
      text: `${
        decisions.length > 1
          ? `Each p is corrected for ${decisions.length} comparisons, and the intervals are not. `
          : ""
      }${reach(sensitivity, { metric: primary_metric, within: within_task })} The conclusion holds for ${
        conditions(summary)
      }.`,
    },
    ...gaps.length > 0 ? [{ text: `Incomplete pairs, left out of the differences: ${some(gaps, 10)}.` }] : [],
  ];
}

function conditions({ arms, context_window: window }: Summary): string {
  const budgets = [...new Set(arms.flatMap((arm) => arm.context_budget ?? []))];
  const limit = window ? `a window of ${window} tokens` : "the model's own limit on its context";
  return budgets.length > 0 ? `a budget of ${budgets.join(" or ")} tokens and ${limit}` : limit;
}

export function verdict(
  { arm, baseline, outcome, worse_in, cheaper_and_no_worse: both, no_worse }: Decision,
  summary: Summary,
): string {
  const { primary_metric, margin, within_task } = summary;
  const own = summary.comparisons.filter((item) => item.arm === arm);
  const main = own.find(({ metric }) => metric === primary_metric);
  const name = METRIC_NAMES[primary_metric];
  if (!main) return `${arm} against ${baseline} is inconclusive: no pair of episodes has a known ${name}.`;
  const [size] = effectOf(main);
  const figures = within_task ? `p ${pValue(main.within_task!.p_adjusted)}` : evidenceInWords(main);
  const claim = outcome === "inconclusive"
    ? `${arm} against ${baseline} is inconclusive`
    : `${arm} is ${outcome} than ${baseline}`;
  const caution = own.filter((item) => item !== main && worse_in.includes(item.metric));
  const price = own.find(({ metric }) => metric === "cost");
  const cost = price?.outcome;
  const parts =
    `${
      { better: "cheaper", worse: "more expensive", inconclusive: "not shown to be cheaper" }[cost ?? "inconclusive"]
    }, and ` +
    {
      yes: "it is within the margin",
      no: "it is worse by more than the margin",
      unknown: "not shown to be within the margin",
    }[no_worse ?? "unknown"];
  return [
    `${claim} in ${name}${within_task ? `, ${ONLY}` : ""}: ${size} (${figures}).`,
    main.fragile && "It would be significant, but scoring the incomplete pairs the other way changes that.",
    !within_task && main.within_task &&
    `The within-task test, which holds ${ONLY}, gives p ${pValue(main.within_task.p_adjusted)}.`,
    ...caution.map((item) => `Its ${METRIC_NAMES[item.metric]} is worse: ${effectOf(item)[0]}.`),
    price && price !== main && !caution.includes(price) && cost !== "inconclusive" &&
    `It costs ${signed(Math.abs(changeOf(price).value)).replace("+", "")}% ${
      cost === "better" ? "less" : "more"
    } on a typical task.`,
    both &&
    `Cheaper and no worse, within ${points(margin!)} points? ${both[0]!.toUpperCase()}${both.slice(1)}: ${parts}.`,
  ].filter(Boolean).join(" ");
}

/** What the design can find, in a sentence or two. */
export function reach(
  { tasks, tasks_needed, detectable_difference: size }: Sensitivity,
  { metric, within }: { metric: Metric; within: boolean },
): string {
  if (size === null && !within && tasks < tasks_needed) {
    return `With ${
      plural(tasks, "task")
    }, no difference can be significant: that takes ${tasks_needed} tasks or more. ` +
      `--within-task asks instead whether there is one ${ONLY}.`;
  }
  if (size === null) {
    return `This design is too small to find any difference reliably. Add ${within ? "runs" : "tasks"}.`;
  }
  const amount = metric === "cost"
    ? `a saving of about ${percent(size)}`
    : `a difference of about ${Math.round(size * 100)} points in ${METRIC_NAMES[metric]}`;
  return `This design finds ${amount} four times in five. Smaller ones can go unseen, so inconclusive does not mean equal.`;
}

export function baselineInWords({ decisions, baseline }: Summary): string {
  return decisions.every((decision) => decision.baseline === baseline) ? baseline : "the same arm before";
}

export function comparisonTable(summary: Summary): Block[] {
  const { comparisons, primary_metric, choice } = summary;
  if (comparisons.length === 0) return [];
  const legend =
    "Only the starred metric, chosen before the run, decides, and by its corrected p. An interval goes with the " +
    "p beside it. A change in cost is that on a typical task (the geometric mean), so it can differ from the change in the total.";
  const againstReference = choice?.comparisons?.length
    ? [{ heading: `Against ${choice.reference}` }, tableOf(choice.comparisons), {
      text:
        "These tests serve the choice of an arm. An arm whose rate is lower, with a corrected p of at most 0.05 however " +
        `incomplete pairs are scored, is worse than ${choice.reference}.`,
    }]
    : [];
  return [
    { heading: `Against ${baselineInWords(summary)}` },
    tableOf(comparisons, primary_metric),
    { text: legend },
    ...againstReference,
  ];
}

function tableOf(comparisons: readonly Comparison[], starred?: Metric): Block {
  const within = comparisons.some(({ within_task }) => within_task);
  const figure = (p: number | undefined): string => p === undefined ? "" : pValue(p).replace("= ", "");
  const rows = comparisons.map((item) => [
    item.arm,
    `${item.unit === "uncached_tokens" ? "uncached tokens" : METRIC_NAMES[item.metric]}${
      item.metric === starred ? " *" : ""
    }`,
    String(item.tasks),
    ...effectOf(item),
    figure(item.p),
    figure(item.p_adjusted),
    ...within ? [figure(item.within_task?.p_adjusted)] : [],
  ]);
  const header = [
    "arm",
    "metric",
    "tasks",
    "difference",
    "95% interval",
    "p",
    "p, Holm",
    ...within ? [`p, ${ONLY}`] : [],
  ];
  return { table: [header, ...rows], labels: 2 };
}
