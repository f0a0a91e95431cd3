import { planOf } from "../experiment/plan.ts";
import type { Config } from "../experiment/settings.ts";
import { endpointOf } from "../models/endpoint.ts";
import { NO_USAGE } from "../models/prices.ts";
import type { Results } from "../results/read.ts";
import type { EpisodeKey, EpisodeRecord } from "../results/record.ts";
import type { Task } from "../task/task.ts";

/** Results with the verdicts and costs that `outcome` gives, for testing the statistics. It gives nothing for an episode that never ran. */
export function resultsOf(
  { tasks, ...config }: Omit<Config, "tasks"> & { tasks: number },
  outcome: (key: EpisodeKey & { index: number }) => { verdict: EpisodeRecord["verdict"]; tokens?: number } | undefined,
): Results {
  const made = Array.from(
    { length: tasks },
    (_, index) => ({ name: `t${index}`, hash: "", tags: [index % 2 ? "odd" : "even"], constraints: [] }),
  );
  const plan = planOf({ strategies: ["full", "compact"], ...config }, {
    endpoint: endpointOf({}, () => undefined),
    tasks: made as unknown as Task[],
  });
  const records = made.flatMap(({ name: task }, index) =>
    plan.arms.flatMap(({ name: arm }) =>
      Array.from({ length: plan.settings.runs }, (_, run): EpisodeRecord[] => {
        const key = { task, arm, run: run + 1 };
        const { verdict, tokens = 1000 } = outcome({ ...key, index }) ?? {};
        return !verdict ? [] : [{
          ...{
            ...key,
            version: 1,
            simulated: true,
            verdict,
            stop: "done",
            steps: 1,
            compactions: 0,
            checks: [],
            constraints: [],
          },
          ...{
            usage: { prompt: tokens, cached: 0, output: 0 },
            cost_usd: null,
            overhead_usage: NO_USAGE,
            probe_usage: NO_USAGE,
          },
          ...{
            probe_cost_usd: 0,
            trail: { prompt: [], cached: [], rewrites: [] },
            answer: "",
            cache_breaks: [],
            notices: {},
          },
          ...{ served_by: [], timing: { seconds: 0, first_token_ms: null }, trace: "" },
        }];
      }).flat()
    )
  );
  return { folder: "", plan, records, unfinished: NO_USAGE, continued: [] };
}
