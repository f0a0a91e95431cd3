/** What one recorded program cost, and what happened to its context. */
import type { CacheBreak } from "../analysis/cache_breaks.ts";
import type { Analysis } from "../analysis/conversation.ts";
import { type Spending, totalOf } from "../analysis/cost.ts";
import type { Incident } from "../analysis/incident.ts";
import { describeIncident } from "../analysis/session.ts";
import { groupBy, ratio } from "../math/totals.ts";
import type { ModelId } from "../models/endpoint.ts";
import type { LimitReport } from "../models/spend_limit.ts";
import { summariseBreaks } from "../statistics/cache_breaks.ts";
import { dollars, percent, plural, some, tokens } from "../text/format.ts";
import type { Role, Trajectory } from "../trajectory/trajectory.ts";
import type { Block } from "./blocks.ts";
import { breakBlocks } from "./cost_sections.ts";
import { incidentSections } from "./logs/incident_sections.ts";

export interface RecordingSummary extends Spending, LimitReport {
  readonly version: 1;
  readonly simulated: boolean;
  readonly exit_code: number;
  /** The calls of each model in each role. */
  readonly calls: readonly (Spending & { readonly model: ModelId; readonly role: Role; readonly count: number })[];
  readonly compactions: readonly {
    readonly step: number;
    readonly tokens_before: number | null;
    readonly tokens_after: number | null;
  }[];
  readonly cache_breaks: readonly CacheBreak[];
  readonly incidents: readonly Incident[];
  readonly warnings: readonly string[];
}

export function summariseRecording(
  { trajectory, charges, compactions, cacheBreaks, incidents }: Analysis,
  about: Pick<RecordingSummary, "simulated" | "exit_code" | "limit_reached">,
): RecordingSummary {
  const groups = groupBy(charges, ({ model, call }) => `${model} ${call.role}`);
  return {
    version: 1,
    ...about,
    ...totalOf(charges),
    calls: [...groups.values()].map((same) => ({
      model: same[0]!.model,
      role: same[0]!.call.role,
      count: same.length,
      ...totalOf(same),
    })),
    compactions: compactions.map(({ step, tokens }) => ({
      step: step!.number,
      tokens_before: tokens.before,
      tokens_after: tokens.after,
    })),
    cache_breaks: cacheBreaks,
    incidents: incidents({ rules: [], project: Deno.cwd() }).map(describeIncident),
    warnings: [
      ...about.limit_reached ? [`No more calls could be made: ${about.limit_reached}.`] : [],
      ...warningsFor(trajectory),
    ],
  };
}

function warningsFor({ calls, notices, models }: Trajectory): string[] {
  const told = [...groupBy(notices, ({ detail }) => detail)].map(([detail, same]) => {
    const requests = plural(same.length, "request");
    return same[0]!.kind === "unmeasured"
      ? `The cost leaves out ${requests} to ${detail}.`
      : `${requests} failed: ${detail}`;
  });
  const unpriced = calls.filter(({ model, reply }) => !models[model]!.prices && reply!.usage.billed === undefined);
  const estimated = calls.filter(({ reply }) => reply!.usage.estimated).length;
  return [
    estimated > 0 &&
    `${plural(estimated, "call")} broke off with no token counts, so the totals are in part our estimate.`,
    calls.length === 0 && "No model call came through. The program must call $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL.",
    calls.some(({ reply }) => reply!.usage.prompt === null) &&
    "Some replies had no token counts, so the totals are unknown. A streamed Chat request gets them with stream_options.include_usage.",
    unpriced.length > 0 &&
    `There is no price for ${some([...new Set(unpriced.map(({ model }) => model))])}. Add --prices.`,
    ...told.slice(0, 10),
  ].filter((warning) => typeof warning === "string");
}

export function recordingBlocks(summary: RecordingSummary): Block[] {
  const { calls, compactions, incidents, warnings } = summary;
  const figures = (
    { usage, cost_usd }: Spending,
  ): string[] => [
    tokens(usage.prompt),
    tokens(usage.output),
    percent(ratio(usage.cached, usage.prompt)),
    dollars(cost_usd),
  ];
  const count = calls.reduce((sum, group) => sum + group.count, 0);
  const table = [
    ["model", "role", "calls", "in", "out", "cache hit", "cost"],
    ...calls.map((group) => [group.model, group.role, String(group.count), ...figures(group)]),
    ["total", "", String(count), ...figures(summary)],
  ];
  const sizes = compactions.map((item) =>
    `Before step ${item.step}: from ${tokens(item.tokens_before)} to ${tokens(item.tokens_after)} tokens.`
  );
  const breaks = breakBlocks([{ name: "program", cache_breaks: summariseBreaks(summary.cache_breaks) }]);
  const section = (
    heading: string,
    blocks: readonly Block[],
  ): Block[] => [{ heading }, ...blocks.length > 0 ? blocks : [{ text: "None." }]];
  const findings = [
    { table, labels: 2 },
    ...incidents.length > 0 ? incidentSections([{ file: "trace.jsonl", incidents }], { most: 5 }) : [],
    ...section("Compactions", sizes.length > 0 ? [{ items: sizes }] : []),
    ...section("Cache breaks", breaks),
  ];
  return [
    { heading: `Recorded ${plural(count, "model call")}${summary.simulated ? " (simulated)" : ""}` },
    ...count > 0 ? findings : [],
    ...warnings.length > 0 ? section("Warnings", [{ items: warnings }]) : [],
  ];
}
