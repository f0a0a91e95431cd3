/** The choice of an arm, in plain words. */
import { groupBy } from "../math/totals.ts";
import type { SweepSummary } from "../statistics/budget_sweeps.ts";
import type { ArmChoice, Candidate, Doubt } from "../statistics/choice.ts";
import { METRIC_NAMES } from "../statistics/compare.ts";
import type { ArmSummary } from "../statistics/summary.ts";
import { dollars, percent, plural, points, some, tokens } from "../text/format.ts";

export function choiceInWords(choice: ArmChoice, arms: readonly ArmSummary[]): string {
  const { arm, candidates, too_thin: doubts } = choice;
  if (arm === null) return [noChoice(choice, arms), ...ruledOut(choice)].join(" ");
  const second = candidates[1];
  const claim = `the cheapest arm that is not shown to be worse${priceInWords(choice)}`;
  const rivals = rivalsIn(choice, arms);
  const verdict = doubts.length === 0
    ? `Choose ${arm}: it is ${claim}.`
    : `The evidence is too thin to choose: ${doubtsInWords(choice)}. So far, ${arm} is ${claim}${
      fewerRules(arm, rivals)
    }.`;
  const next = second
    ? [`The next cheapest is ${second.arm}, at ${amount(second, choice)}${fewerRules(second.arm, rivals)}.`]
    : [];
  return [verdict, ...next, ...risk(choice), ...ruledOut(choice)].join(" ");
}

/** The same choice among the arms of a sweep. */
export function bestBudgetInWords(
  { name, choice }: Pick<SweepSummary, "name" | "choice">,
  arms: readonly ArmSummary[],
): string {
  const { arm, too_thin: doubts } = choice;
  if (arm === null) return `No budget of ${name} is best. ${noChoice(choice, arms)}`;
  const budget = `${arms.find((one) => one.name === arm)!.context_budget} tokens`;
  const claim = `the cheapest that is not shown to be worse than another budget${priceInWords(choice)}`;
  if (doubts.length === 0) return [`The best budget for ${name} is ${budget}: ${claim}.`, ...risk(choice)].join(" ");
  const caveat = fewerRules(arm, rivalsIn(choice, arms));
  return `So far, the best budget for ${name} is ${budget}: ${claim}${caveat}. ` +
    `The evidence is too thin to be sure: ${doubtsInWords(choice)}.`;
}

function priceInWords(choice: ArmChoice): string {
  const first = choice.candidates[0]!;
  return first.cost_per_solved === null ? "" : `, at ${amount(first, choice)} for each solved task`;
}

/** A design that is too small explains the other doubts. */
function doubtsInWords(choice: ArmChoice): string {
  const doubts = choice.too_thin.includes("few_tasks") ? ["few_tasks" as const] : choice.too_thin;
  return doubts.map((doubt) => reasonFor(doubt, choice)).join(", and ");
}

function rivalsIn({ candidates }: ArmChoice, arms: readonly ArmSummary[]): ArmSummary[] {
  return arms.filter(({ name }) => candidates.some(({ arm }) => arm === name));
}

/** A rank by cost must not read as a rank by rules, even where the gap in rules is not significant. */
function fewerRules(name: string, rivals: readonly ArmSummary[]): string {
  const own = rivals.find((arm) => arm.name === name)!.obeyed_rate;
  const [best] = rivals.toSorted((a, b) => (b.obeyed_rate ?? 0) - (a.obeyed_rate ?? 0));
  if (own === null || own >= best!.obeyed_rate! || percent(own) === percent(best!.obeyed_rate)) return "";
  return `, but it obeyed ${percent(own)} of the rules, against ${percent(best!.obeyed_rate)} for ${best!.name}`;
}

function amount({ cost_per_solved: cost }: Candidate, { unit }: ArmChoice): string {
  return unit === "usd" ? dollars(cost) : `${tokens(cost)} uncached input tokens`;
}

function noChoice({ candidates, worse }: ArmChoice, arms: readonly ArmSummary[]): string {
  const unknown = candidates.filter(({ cost_per_solved }) => cost_per_solved === null).map(({ arm }) => arm);
  if (unknown.length > 0) return `No arm can be named the cheapest: the cost of ${some(unknown)} is unknown.`;
  if (arms.every(({ episodes }) => episodes === 0)) {
    return `No arm can be chosen: no episode finished${arms.some(({ errors }) => errors) ? " without an error" : ""}.`;
  }
  const reasonAgainst = ({ name, episodes, passed }: ArmSummary): string => {
    if (episodes === 0) return "finished no episode";
    if (passed === 0) return "solved no task";
    return worse.some(({ arm }) => arm === name) ? "did worse than another arm" : "ran only as a control";
  };
  const reasons = [...groupBy(arms, reasonAgainst)].map(([reason, own]) =>
    `${some(own.map(({ name }) => name))} ${reason}`
  );
  return `No arm can be chosen: ${reasons.join("; ")}.`;
}

function reasonFor(doubt: Doubt, choice: ArmChoice): string {
  switch (doubt) {
    case "few_tasks":
      return "this design is too small to show that an arm is worse";
    case "uneven":
      return "the arms did not all finish the same episodes";
    case "close_cost":
      return `${choice.arm} is not shown to cost less than ${choice.close_to}`;
    case "outside_margin":
      return `${choice.arm} is not shown to be within ${points(choice.margin)} points of ${choice.reference}`;
  }
}

/** Not shown to be worse is not the same as equal. */
function risk({ arm, worst_case: worst, reference, too_thin: doubts }: ArmChoice): string[] {
  if (!worst || worst.difference >= 0 || doubts.includes("few_tasks")) return [];
  const gap = Math.ceil(-worst.difference * 100);
  return [
    `The ${METRIC_NAMES[worst.metric]} of ${arm} could still be up to ${
      plural(gap, "point")
    } below that of ${reference}.`,
  ];
}

function ruledOut({ worse }: ArmChoice): string[] {
  return [...groupBy(worse, ({ than }) => than)].map(([than, arms]) =>
    `Worse than ${than}: ${arms.map(({ arm }) => arm).join(", ")}.`
  );
}
