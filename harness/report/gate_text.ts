/** The one line that says what --gate decided. */
import type { Metric } from "../experiment/settings.ts";
import { latest, type Results } from "../results/read.ts";
import { METRIC_NAMES } from "../statistics/compare.ts";
import { decidingSize, SEARCH_LIMITS } from "../statistics/deciding_size.ts";
import {
  armGateCode,
  type Decision,
  GATE_CODES,
  type GateCode,
  gateCode,
  gatedDecisions,
  ratesUnderMargin,
} from "../statistics/decision.ts";
import type { Summary } from "../statistics/summary.ts";
import { plural, points, some } from "../text/format.ts";

export function gateInWords(results: Results, summary: Summary): string {
  const code = gateCode(results.plan, summary);
  const gated = gatedDecisions(results.plan, summary.decisions);
  const those = (wanted: GateCode): Decision[] => gated.filter((decision) => armGateCode(decision) === wanted);
  if (code === GATE_CODES.passed) return `Gate passed: ${whyPassed(gated, summary)}.`;
  if (code === GATE_CODES.failed) return `Gate failed: ${whyFailed(those(code), summary)}.`;
  const tooShort = summary.cases?.too_short ?? [];
  if (tooShort.length > 0) {
    return `Gate undecided: nothing was compacted in ${some(tooShort)}. Add more messages after the instruction.`;
  }
  if (gated.length === 0) {
    const noInstruction = summary.cases ? ", and no instruction under must_keep" : "";
    return `Gate undecided: there is no arm to compare with a baseline${noInstruction}.`;
  }
  const open = those(code);
  const claim = `${subject(open)} not shown to be ${goal(open, summary)}`;
  return `Gate undecided: ${claim}. ${whatWouldDecide(open, { results, summary })}`;
}

function subject(decisions: readonly Decision[]): string {
  return `${some(decisions.map(({ arm }) => arm))} ${decisions.length > 1 ? "are" : "is"}`;
}

/** What it takes to pass. */
function goal(decisions: readonly Decision[], { margin, primary_metric }: Summary): string {
  const baselines = new Set(decisions.map(({ baseline }) => baseline));
  const baseline = baselines.size > 1 ? "before" : decisions[0]!.baseline;
  return margin === null
    ? `better than ${baseline} in ${METRIC_NAMES[primary_metric]}`
    : `no worse than ${baseline}, within ${plural(points(margin), "point")}`;
}

function whyPassed(gated: readonly Decision[], summary: Summary): string {
  if (!summary.cases?.required.length) return `${subject(gated)} ${goal(gated, summary)}`;
  const tested = new Set(summary.cases.required.map(({ arm }) => arm));
  // A baseline is not tested, and may well lose one.
  const byWhom = tested.size < summary.arms.length ? ` by ${some([...tested])}` : "";
  return `every instruction under must_keep is kept${byWhom}`;
}

function whyFailed(failed: readonly Decision[], { cases, margin }: Summary): string {
  const losers = new Set(cases?.required.filter(({ kept }) => !kept).map(({ arm }) => arm));
  const losses = [...losers].map((arm) => `${arm} loses an instruction under must_keep`);
  const worse = failed.map(({ arm, baseline, worse_in }) =>
    worse_in.length > 0
      ? `${arm} is worse than ${baseline} in ${namesOf(worse_in)}`
      : `${arm} is more than ${plural(points(margin!), "point")} below ${baseline}`
  );
  return [...losses, ...worse].join("; ");
}

function namesOf(metrics: readonly Metric[]): string {
  return metrics.map((metric) => METRIC_NAMES[metric]).join(" and ");
}

function whatWouldDecide(
  open: readonly Decision[],
  { results, summary }: { results: Results; summary: Summary },
): string {
  const { plan } = results;
  const { comparisons, margin, primary_metric, planned, finished, arms } = summary;
  const missing = planned - finished + arms.reduce((count, { errors }) => count + errors, 0);
  if (missing > 0) return `First finish ${plural(missing, "episode")} with --resume.`;

  const needed = (arm: string): Metric[] =>
    margin === null ? [primary_metric] : ratesUnderMargin(plan, { arm, comparisons });
  const unknown = open.flatMap(({ arm }) =>
    needed(arm).filter((metric) => !comparisons.some((item) => item.arm === arm && item.metric === metric))
  );
  if (unknown.length > 0) return `No pair of episodes has a known ${namesOf([...new Set(unknown)])}.`;

  const size = decidingSize(plan, { ...summary, records: latest(results) });
  const noun = plan.cases ? "conversation" : "task";
  const ways = [
    ...size.tasks ? [`${plural(size.tasks, noun)} (now ${summary.tasks})`] : [],
    ...size.runs ? [`${plural(size.runs, "run")} (now ${summary.runs})`] : [],
  ];
  const estimate = ways.length > 0
    ? `If the differences hold, about ${ways.join(" or ")} would decide it.`
    : `If the differences hold, neither ${SEARCH_LIMITS.tasks} ${noun}s nor ${SEARCH_LIMITS.runs} runs would decide it.`;
  return margin === null ? `${estimate} To pass an arm that is no worse, give --margin.` : estimate;
}
