import type { Plan } from "../experiment/plan.ts";
import { breachesInWords, failureCauses } from "../grading/failure.ts";
import { hasUnknownCost } from "../models/endpoint.ts";
import { oneLine } from "../report/blocks.ts";
import type { EpisodeRecord } from "../results/record.ts";
import type { RunProgress } from "../results/resume.ts";
import { dollars, plural } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import { columns, tell, write } from "./output.ts";

const ERASE_LINE = "\r\x1b[K";
const BAR = 24;

/** On a terminal, one live line under any episodes that did not pass. Elsewhere, a plain line for each episode. */
export function progressDisplay(
  { simulated, models, cases }: Pick<Plan, "simulated" | "models" | "cases">,
): { update(progress: RunProgress): void; close(): void } {
  const live = Deno.stderr.isTerminal();
  const started = performance.now();
  const mark = simulated ? " (simulated)" : "";
  const isPartial = Object.values(models).some(hasUnknownCost);
  let drawn = -Infinity;
  return {
    update({ done, running, total, record, dollars: spent }) {
      if (record && ((!live && !cases) || record.verdict !== "pass")) {
        if (live) write(Deno.stderr, ERASE_LINE);
        tell(oneLine(`[${done}/${total}] ${describe(record)}${mark}`));
      }
      if (!live || (!record && performance.now() - drawn < 100)) return;
      drawn = performance.now();
      const money = spent === null ? "" : `, ${isPartial ? "at least " : ""}${dollars(spent)}${mark}`;
      const line = `${bar(done / total)}  ${done}/${total} done, ${running} running${money}, ${
        Math.round((drawn - started) / 1000)
      } s`;
      write(Deno.stderr, ERASE_LINE + line.slice(0, columns() - 1));
    },
    close: () => write(Deno.stderr, live ? ERASE_LINE : "\n"),
  };
}

function describe(record: EpisodeRecord): string {
  const { task, arm, run, verdict, steps, compactions } = record;
  const why = failureCauses(record)[0]?.short;
  const size = `${record.cases ? "" : `${plural(steps, "step")}, `}${plural(compactions, "compaction")}`;
  const breaches = breachesInWords(record);
  const detail = why ?? (breaches && `but ${breaches}`);
  return `${task} ${arm} run ${run}: ${verdict}${detail ? ` (${brief(detail, 300)})` : ""}, ${size}`;
}

/** A bar for work of a known size. It shows only once the work has taken a moment. */
export function shareDisplay(label: string): { update(share: number): void; close(): void } {
  const isLive = Deno.stderr.isTerminal();
  let next = performance.now() + 300;
  return {
    update(share) {
      if (performance.now() < next) return;
      // A log file or a pipe gets a line now and then.
      next = performance.now() + (isLive ? 100 : 5000);
      const line = `${label} ${bar(share)} ${Math.floor(100 * share)}%`;
      write(Deno.stderr, isLive ? ERASE_LINE + line : `${line}\n`);
    },
    close: () => write(Deno.stderr, isLive ? ERASE_LINE : ""),
  };
}

function bar(share: number): string {
  return `[${"#".repeat(Math.floor(BAR * share)).padEnd(BAR, ".")}]`;
}
