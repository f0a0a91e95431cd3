/** Cost against budget at full size, on the mock and in logs. docs/findings.md has the result. */
import { hasLifetimeSetting } from "../../harness/analysis/cache_lifetime.ts";
import type { SessionFindings } from "../../harness/analysis/log_findings.ts";
import { findingsInAll } from "../../harness/analysis/log_threads.ts";
import { summariseSessions } from "../../harness/analysis/logs.ts";
import type { LoggedConversation } from "../../harness/analysis/session.ts";
import type { Scenario } from "../../harness/analysis/what_if.ts";
import { mean, total } from "../../harness/math/totals.ts";
import { listPricesOf } from "../../harness/models/list_prices.ts";
import { costOf, type Prices } from "../../harness/models/prices.ts";
import { toTerminal } from "../../harness/report/blocks.ts";
import { readResults } from "../../harness/results/read.ts";
import { summarise } from "../../harness/statistics/summary.ts";
import { dollars, signed } from "../../harness/text/format.ts";
import { findLogFiles } from "../../harness/trajectory/sources/find.ts";
import { harnesslab, measure } from "./measure.ts";

const BUDGETS = [200_000, 150_000, 100_000, 64_000];
const MODELS = ["deepseek-flash", "claude-opus-4-5"];

/** The same conversations under each budget. All figures are means for one. */
interface Workload {
  readonly name: string;
  readonly calls: number;
  /** The size that the context reaches if it is never compacted. */
  readonly tokens: number;
  /** A budget of `Infinity` never compacts. */
  cost(budget: number, prices: Prices, model: string): number;
}

export async function budgets(cwd: string): Promise<void> {
  const logs = Deno.env.get("HARNESSLAB_BENCH_LOGS");
  const workloads = [
    await onMock("native", cwd),
    await onMock("react", cwd),
    ...logs ? await fromLogs(logs) : [],
  ];
  const row = (title: string, cell: (workload: Workload) => string): string[] => [title, ...workloads.map(cell)];
  for (const model of MODELS) {
    const prices = (await listPricesOf(model))!;
    const change = (workload: Workload, budget: number): string =>
      `${signed(100 * (workload.cost(budget, prices, model) / workload.cost(Infinity, prices, model) - 1))}%`;
    const table = [
      row(`At the prices of ${model}`, ({ name }) => name),
      row("calls", ({ calls }) => calls.toFixed(0)),
      row("tokens, never compacted", ({ tokens }) => tokens.toFixed(0)),
      row("cost, never compacted", (workload) => dollars(workload.cost(Infinity, prices, model))),
      ...BUDGETS.map((budget) => row(`budget of ${budget}`, (workload) => change(workload, budget))),
    ];
    console.log(`\n${toTerminal([{ table }])}`);
  }
  if (!logs) console.log("No logs were replayed: HARNESSLAB_BENCH_LOGS names no folder.");
}

/** Under `react` the mock makes one tool call in a step, so it does the same work in more calls. */
async function onMock(protocol: "native" | "react", cwd: string): Promise<Workload> {
  const config = { tasks: "long", tags: "composed", strategies: "full,compact", context_budget: BUDGETS, protocol };
  Deno.writeTextFileSync(`${cwd}/${protocol}.yaml`, JSON.stringify({ ...config, runs: 1, probes: false }));
  await measure(harnesslab("experiment", "--config", `${protocol}.yaml`, "--out", protocol), cwd);
  const results = readResults(`${cwd}/${protocol}`);
  const { arms } = summarise(results);
  const uncompacted = results.records.filter(({ arm }) => arm === "full");
  return {
    name: `${protocol} (simulated)`,
    calls: meanOf(uncompacted, ({ steps }) => steps),
    tokens: meanOf(uncompacted, ({ trail }) => trail.prompt.at(-1)!),
    cost(budget, prices) {
      const { usage, episodes } = arms.find(({ context_budget }) => (context_budget ?? Infinity) === budget)!;
      // The mock reports no writes. A provider that bills for them writes all that missed its cache.
      return costOf(usage, { ...prices, input: prices.written ?? prices.input })! / episodes;
    },
  };
}

/**
 * The what-if of `analyze`: on the conversations that pass every budget, also as if nobody had paused, and on all.
 * Never compacting comes out somewhat too high: it keeps the files that were read again, and ignores the model's window.
 */
async function fromLogs(folder: string): Promise<Workload[]> {
  const scenarios: Record<string, Scenario> = {};
  for (const model of MODELS) {
    const prices = (await listPricesOf(model))!;
    for (const budget of [Infinity, ...BUDGETS]) {
      const scenario = { budget, prices, ...!hasLifetimeSetting(model) && { model } };
      scenarios[scenarioName(model, budget, false)] = scenario;
      scenarios[scenarioName(model, budget, true)] = { ...scenario, withoutPauses: true };
    }
  }
  const options = { rules: [], scenarios, prices: undefined, hasWorker: false };
  const files = await Array.fromAsync(findingsInAll(findLogFiles([folder]).files, options));
  const all = files.flatMap(({ sessions }) => sessions);
  const long = all.filter(({ session }) => uncompactedSize(session) > Math.max(...BUDGETS));
  return [
    replayed("long logs, no pauses", long, true),
    replayed("long logs", long, false),
    replayed("all logs", all, false),
  ];
}

function replayed(name: string, logs: readonly SessionFindings[], withoutPauses: boolean): Workload {
  const scenarios = summariseSessions(logs).what_if.flatMap(({ scenarios }) => scenarios);
  return {
    name: `${logs.length} ${name}`,
    calls: meanOf(logs, ({ session }) => session.calls),
    tokens: meanOf(logs, ({ session }) => uncompactedSize(session)),
    cost(budget, _prices, model) {
      const same = scenarios.filter(({ name }) => name === scenarioName(model, budget, withoutPauses));
      return total(same.map(({ cost_usd }) => cost_usd))! / logs.length;
    },
  };
}

function scenarioName(model: string, budget: number, withoutPauses: boolean): string {
  return `${model} ${budget} ${withoutPauses}`;
}

function uncompactedSize({ context, compactions }: LoggedConversation): number {
  const freed = compactions.map(({ call, tokens_after }) =>
    tokens_after ? (context[call - 2] ?? tokens_after) - tokens_after : 0
  );
  return (context.at(-1) ?? 0) + total(freed)!;
}

function meanOf<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return mean(items.map(valueOf))!;
}
