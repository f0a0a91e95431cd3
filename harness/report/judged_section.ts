/** What a judge said of the rules that code cannot test. */
import type { Summary } from "../statistics/summary.ts";
import { percent, plural } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import type { Block } from "./blocks.ts";

export function judgedSection({ arms, simulated }: Summary): Block[] {
  const judgedArms = arms.flatMap(({ name, judged }) => judged ? { name, ...judged } : []);
  if (judgedArms.length === 0) return [];
  const rows = judgedArms.map(({ name, obeyed, violated, not_exercised, unknown, obeyed_rate }) => [
    name,
    ...[obeyed, violated, not_exercised, unknown].map(String),
    percent(obeyed_rate),
  ]);
  const items = judgedArms.flatMap(({ name, most_violated }) =>
    most_violated.map(({ rule, episodes, reason }) =>
      `${name}, ${plural(episodes, "episode")}: "${brief(rule, 100)}" ${reason}`.trim()
    )
  );
  const text = simulated
    ? "The mock cannot judge a rule."
    : "Nothing checks that the judge is right. These counts are in no other figure, and their differences are not tested.";
  return [
    { heading: "Judged rules (model-labelled)" },
    { table: [["arm", "obeyed", "violated", "did not apply", "unknown", "obeyed rate"], ...rows] },
    { text },
    ...items.length > 0 ? [{ items }] : [],
  ];
}
