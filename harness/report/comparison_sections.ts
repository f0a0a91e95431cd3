/** What `compare` says besides the figures: what differs between the two experiments, and what it left out. */
import { groupBy } from "../math/totals.ts";
import type { Pairing, UnpairedTask } from "../results/pairing.ts";
import type { Summary } from "../statistics/summary.ts";
import { some } from "../text/format.ts";
import { brief, commonLength } from "../text/shorten.ts";
import type { Block } from "./blocks.ts";

const VALUE_WIDTH = 32;

const REASONS: Readonly<Record<UnpairedTask["reason"], string>> = {
  only_old: "only in the old experiment",
  only_new: "only in the new experiment",
  grading_changed: "changed, but not in what the agent is given. To pair them, regrade the old experiment",
  changed: "changed. To pair them anyway, add --pair-changed",
};

export function differenceSection({ compared }: Summary): Block[] {
  if (!compared) return [];
  const { differences, pairs } = compared;
  const rows = differences.map(({ part, arms, old, new: now }) => [
    part.replace("answered_by", "answered by"),
    !arms || arms.length === pairs.length ? "all" : some(arms, 2),
    ...valuesInWords(old, now),
  ]);
  const notes = notesOn(compared);
  return [
    { heading: "What differs" },
    rows.length > 0
      ? { table: [["setting", "arms", "old", "new"], ...rows], labels: 4 }
      : { text: "No setting differs, and the replies name the same models." },
    ...notes.length > 0 ? [{ items: notes }] : [],
  ];
}

function notesOn({ unpaired_tasks, changed_tasks, unpaired_arms, differences }: Pairing): string[] {
  const unpaired = [...groupBy(unpaired_tasks, ({ reason }) => reason)].map(([reason, tasks]) =>
    `Not paired: ${some(tasks.map(({ task }) => task), 20)}, ${REASONS[reason]}.`
  );
  const armsWith = (part: string): readonly string[] =>
    differences.filter((difference) => difference.part === part).flatMap(({ arms = [] }) => arms);
  const isRepriced = armsWith("prices").some((arm) => !armsWith("model").includes(arm));
  return [
    ...unpaired,
    changed_tasks.length > 0 &&
    `Paired although they changed: ${some(changed_tasks, 20)}. A difference there may be the task's.`,
    unpaired_arms.length > 0 && `Arms with no partner, left out: ${some(unpaired_arms, 20)}.`,
    differences.some(({ part }) => part === "runs") && "Only the runs that both have are paired.",
    isRepriced && "Each side is at its own prices, so a change in cost includes the change in prices.",
  ].filter((note) => note !== false);
}

/** Long values are shown from just before the place where they part. */
function valuesInWords(...values: [old: unknown, now: unknown]): string[] {
  const [old, now] = values.map(valueInWords) as [string, string];
  const isLong = Math.max(old.length, now.length) > VALUE_WIDTH;
  const start = isLong ? Math.max(0, commonLength(old, now) - 12) : 0;
  return [old, now].map((text) => `${start > 0 ? "…" : ""}${brief(text.slice(start).toWellFormed(), VALUE_WIDTH)}`);
}

function valueInWords(value: unknown): string {
  if (value === null || value === undefined || value === "") return "none";
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value).replace(/^\{|\}$|"/g, "");
}
