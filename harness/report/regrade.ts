import type { GradeChange } from "../results/grade_changes.ts";
import { plural } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import type { Block } from "./blocks.ts";

const MAX_LISTED = 30;

export function regradeBlocks(changes: readonly GradeChange[], { episodes }: { episodes: number }): Block[] {
  const verdicts = changes.filter(({ was, now }) => was !== now);
  const others = changes.length - verdicts.length;
  const items = verdicts.slice(0, MAX_LISTED).map(({ episode, was, now, reasons }) =>
    `${episode}: was ${was}, and is now ${now}${reasons.length > 0 ? `, since ${brief(reasons.join("; "), 300)}` : ""}.`
  );
  const sentences = [
    `${verdicts.length} of ${plural(episodes, "verdict")} changed.`,
    others > 0 && `In ${plural(others, "episode")} a check or a rule came out differently, and the verdict stays.`,
    changes.length > items.length && "regrade.json lists every change.",
  ];
  return [
    { heading: "Regraded" },
    { text: sentences.filter(Boolean).join(" ") },
    ...items.length > 0 ? [{ items }] : [],
  ];
}
