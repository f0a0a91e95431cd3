/** The choice of an arm, in plain words. */
import { groupBy } from "../math/totals.ts";
import type { ArmChoice, Candidate, Doubt } from "../statistics/choice.ts";
import { METRIC_NAMES } from "../statistics/compare.ts";
import { dollars, plural, points, some, tokens } from "../text/format.ts";

export function choiceInWords(choice: ArmChoice): string {
  const { arm, candidates, too_thin: doubts } = choice;
  if (arm === null) return [noChoice(choice), ...ruledOut(choice)].join(" ");
  const [first, second] = candidates;
  const price = first!.cost_per_solved === null ? "" : `, at ${amount(first!, choice)} for each solved task`;
  const claim = `the cheapest arm that is not shown to be worse${price}`;
  // A design that is too small explains the other doubts.
  const reasons = (doubts.includes("few_tasks") ? ["few_tasks" as const] : doubts).map((doubt) =>
    reasonFor(doubt, choice)
  );
  const verdict = doubts.length === 0
    ? `Choose ${arm}: it is ${claim}.`
    : `The evidence is too thin to choose: ${reasons.join(", and ")}. So far, ${arm} is ${claim}.`;
  const next = second ? [`Next is ${second.arm}, at ${amount(second, choice)}.`] : [];
  return [verdict, ...next, ...risk(choice), ...ruledOut(choice)].join(" ");
}

function amount({ cost_per_solved: cost }: Candidate, { unit }: ArmChoice): string {
  return unit === "usd" ? dollars(cost) : `${tokens(cost)} uncached input tokens`;
}

function noChoice({ candidates }: ArmChoice): string {
  const unknown = candidates.filter(({ cost_per_solved }) => cost_per_solved === null).map(({ arm }) => arm);
  return unknown.length > 0
    ? `No arm can be named the cheapest: the cost of ${some(unknown)} is unknown.`
    : "No arm can be chosen: each one solved no task, or is worse than another in a rate.";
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
    `Worse than ${than}: ${some(arms.map(({ arm }) => arm))}.`
  );
}
