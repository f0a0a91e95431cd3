import { participantsOf, planOf } from "../experiment/plan.ts";
import type { EpisodeKey } from "../experiment/scheduler.ts";
import type { Config } from "../experiment/settings.ts";
import type { Endpoints, ModelId } from "../models/endpoint.ts";
import { costOf, NO_USAGE } from "../models/prices.ts";
import type { Results } from "../results/read.ts";
import type { EpisodeRecord } from "../results/record.ts";

interface MadeOutcome {
  readonly verdict: EpisodeRecord["verdict"];
  readonly tokens?: number;
}

/** Results with the verdicts and costs that `outcome` gives, for testing the statistics. It gives nothing for an episode that never ran. */
export function resultsOf(
  { tasks: count, ...settings }: Omit<Config, "tasks"> & { tasks: number },
  outcome: (key: EpisodeKey & { index: number }) => MadeOutcome | undefined,
): Results {
  const config = { strategies: ["full", "compact"], ...settings };
  const tasks = Array.from({ length: count }, (_, index) => ({
    name: `t${index}`,
    hash: "",
    tags: [index % 2 ? "odd" : "even"],
    rules: 0,
  }));
  const plan = { ...planOf(config, { tasks: [], ...participantsOf(config, { tasks: [] }) }), tasks };
  const records = tasks.flatMap(({ name: task }, index) =>
    plan.arms.flatMap(({ name: arm, model }) =>
      Array.from({ length: plan.settings.runs }, (_, run) => {
        const key = { task, arm, run: run + 1 };
        const made = outcome({ ...key, index });
        return made ? [madeRecord(key, { ...made, model, models: plan.models })] : [];
      }).flat()
    )
  );
  return { folder: "", plan, records, unfinished: [], continued: [] };
}

function madeRecord(
  key: EpisodeKey,
  { verdict, tokens = 1000, model, models }: MadeOutcome & { model: ModelId; models: Endpoints },
): EpisodeRecord {
  const usage = { prompt: tokens, cached: 0, output: 0 };
  const cost_usd = costOf(usage, models[model]!.prices);
  return {
    task: key.task,
    arm: key.arm,
    run: key.run,
    version: 1,
    simulated: true,
    verdict,
    stop: "done",
    steps: 1,
    compactions: 0,
    checks: [],
    constraints: [],
    usage,
    cost_usd,
    charges: [{ model, kind: "arm", usage, cost_usd, served_by: [] }],
    overhead_usage: NO_USAGE,
    probe_usage: NO_USAGE,
    probe_cost_usd: 0,
    trail: { prompt: [], cached: [], rewrites: [] },
    answer: "",
    cache_breaks: [],
    notices: {},
    served_by: [],
    timing: { seconds: 0, first_token_ms: null },
    trace: "",
  };
}
