/** A piece of advice as sentences, for the terminal and the page. */
import type { Advice } from "../../analysis/advice.ts";
import { ONE_HOUR } from "../../analysis/cache_lifetime.ts";
import { FULL_BUDGET } from "../../task/composed/names.ts";
import { dollars, percent, plural, tokens } from "../../text/format.ts";

export interface AdviceWords {
  /** The change, and what it saves. */
  readonly saving: string;
  /** What it takes in return. Never show `saving` without it. */
  readonly price: string;
  readonly setting: string;
  readonly test: string;
}

export function adviceWords(advice: Advice): AdviceWords {
  const { format, budget, lifetime, setting, saving_usd, logged_usd } = advice;
  const cache = `a ${lifetime === ONE_HOUR ? "1-hour" : "5-minute"} cache`;
  const change = budget ? `compacting at ${tokens(budget)} tokens` : cache;
  const amount = `${dollars(saving_usd)} of ${dollars(logged_usd)} (${percent(saving_usd / logged_usd)})`;
  return {
    saving: `${format}: ${change} may save about ${amount}.`,
    price: budget ? `${compactionsTaken(advice)} ${whatIsDropped(advice)}` : "It changes nothing that the model sees.",
    setting,
    test: budget ? budgetTest(format, budget) : "To test it, run analyze again after a week.",
  };
}

function compactionsTaken({ compactions: { logged, advised }, files_read_again }: Advice): string {
  const taken = `That takes ${plural(advised, "compaction")} in place of ${logged}`;
  if (files_read_again === null) return `${taken}. Files that are read again would lower the saving.`;
  return `${taken}, and counts ${plural(files_read_again, "file")} read again.`;
}

function whatIsDropped({ drops }: Advice): string {
  if (!drops) {
    return "A compaction drops older tool results and can drop your instructions. These logs have none to measure.";
  }
  const { messages, messages_lost, files, commands } = drops;
  const work = files === null || commands === null
    ? "Each drops older tool results, for a summary that cannot be read."
    : `Each logged one dropped the names of about ${plural(Math.round(files), "file")} and ${
      plural(Math.round(commands), "command")
    }.`;
  if (messages === 0) return work;
  return `${work} Of your ${plural(messages, "message")} that met one, ${messages_lost} got lost or changed.`;
}

function budgetTest(format: string, budget: number): string {
  // Above that budget, the built-in tasks are too short to be compacted twice.
  const tasks = budget <= FULL_BUDGET ? "long" : "YOUR_LONG_TASKS";
  const size = `--tasks ${tasks} --context-budget ${2 * budget},${budget} --runs 1`;
  return `To test what the compactions lose, run this with your provider as NAME: harnesslab experiment --strategies ${format} ${size} --backend NAME --network setup --dry-run`;
}
