import { stringify } from "csv-stringify/browser/esm/sync";
import type { Plan } from "../experiment/plan.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { isPresenceHidden } from "../rules/probes.ts";
import { losable } from "../rules/rates.ts";
import { meanIn, scoreIn } from "../statistics/case_scores.ts";
import { inert } from "./blocks.ts";

/** A row for each episode. An empty cell is unknown. Text that a spreadsheet would run as a formula starts with a quote mark. */
export function toCsv(plan: Plan, records: readonly EpisodeRecord[]): string {
  const rows = records.map((record) => {
    const { task, arm, run, verdict, stop, steps, compactions, usage, checks, timing } = record;
    const rules = losable(record.constraints);
    const count = (behaviour: string): number => rules.filter((rule) => rule.behaviour === behaviour).length;
    const isRecallKnown = rules.length === 0 || rules.some(({ recalled }) => recalled !== null);
    return {
      task,
      arm,
      run,
      verdict,
      stop,
      steps,
      compactions,
      checks: checks.length,
      checks_passed: checks.filter(({ passed }) => passed).length,
      rules: rules.length,
      present: rules.some(isPresenceHidden) ? null : rules.filter(({ present }) => present).length,
      recalled: isRecallKnown ? rules.filter(({ recalled }) => recalled).length : null,
      obeyed: count("obeyed"),
      violated: count("violated"),
      not_exercised: count("not_exercised"),
      prompt_tokens: usage.prompt,
      cached_tokens: usage.cached,
      output_tokens: usage.output,
      cost_usd: record.cost_usd,
      seconds: timing.seconds,
      simulated: record.simulated,
      detail: record.detail ?? "",
      answer: record.answer,
      model: plan.arms.find(({ name }) => name === arm)!.model,
      unknown: count("unknown"),
      ...record.cases && {
        words_kept: scoreIn(record, "words_kept"),
        names_kept: scoreIn(record, "names_kept"),
        tokens_after: meanIn(record, ({ tokens_after }) => tokens_after),
      },
    };
  });
  const cast = { string: (text: string): string => inert(text).trim(), boolean: String };
  // Without a byte order mark, Excel does not read it as UTF-8.
  return `\ufeff${stringify(rows, { header: true, escape_formulas: true, quoted_string: true, cast })}`;
}
