/** Reading an experiment's folder back. */
import { join, resolve } from "node:path";
import { z } from "zod";
import { type Charge, chargesOf, repriceCharge } from "../analysis/cost.ts";
import type { Plan } from "../experiment/plan.ts";
import { keyOf } from "../experiment/scheduler.ts";
import { UsageError } from "../input/errors.ts";
import { checked, readJson, readJsonLines } from "../input/json.ts";
import type { Endpoints } from "../models/endpoint.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import { headerOf, type TraceEvent } from "../trajectory/events.ts";
import { trajectoryOf } from "../trajectory/recorder.ts";
import { readTrace } from "../trajectory/trace.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { type EpisodeRecord, repriceRecord } from "./record.ts";
import { upgradePlan, upgradeRecord } from "./version1.ts";

export interface Results {
  readonly folder: string;
  readonly plan: Plan;
  /** Every line of episodes.jsonl. Of several for one episode, the last stands. */
  readonly records: readonly EpisodeRecord[];
  /** What the episodes with no line have used. */
  readonly unfinished: readonly Charge[];
  /** The traces of errors that a later attempt went on from. Their calls count in that attempt. */
  readonly continued: readonly string[];
}

/** We wrote these files, so this checks only what tells them from other files, and what the figures rest on. */
const UPGRADE = "is not a version that this harnesslab reads. Upgrade it";
const tokens = z.number().min(0).nullable();
const usage = z.object({ prompt: tokens, cached: tokens, output: tokens });
const named = z.array(z.object({ name: z.string() })).min(1);
const planShape = z.object({
  version: z.literal([1, 2], UPGRADE),
  settings: z.object({ runs: z.int() }),
  arms: named,
  tasks: named,
});
const recordShape = z.object({
  version: z.literal(1, UPGRADE),
  task: z.string(),
  arm: z.string(),
  run: z.int().min(1),
  verdict: z.enum(["pass", "fail", "error"]),
  checks: z.array(z.object({ passed: z.boolean() })),
  constraints: z.array(z.object({ behaviour: z.enum(["obeyed", "violated", "not_exercised", "unknown"]) })),
  usage,
  probe_usage: usage,
  overhead_usage: usage,
  charges: z.array(z.object({ model: z.string(), kind: z.string(), usage, cost_usd: z.number().nullable() }))
    .optional(),
  cache_breaks: z.array(z.object({ overhead: usage })),
  trail: z.object({ prompt: z.array(tokens), cached: z.array(tokens), rewrites: z.array(z.int()) }),
  answer: z.string(),
  notices: z.object({}),
  served_by: z.array(z.string()),
  timing: z.object({}),
  trace: z.string().regex(/^traces\/[^/\\]+$/),
});

export function readPlan(folder: string): Plan {
  const path = join(folder, "experiment.json");
  if (!statOf(path)) {
    throw new UsageError(
      `${folder}: holds no experiment.json. Name one experiment's own folder, or for shards each of theirs`,
    );
  }
  return upgradePlan(checked<Plan>(readJson(path), { shape: planShape, place: path }));
}

export function readResults(folder: string): Results {
  const plan = readPlan(folder);
  const path = join(folder, "episodes.jsonl");
  const records = (statOf(path) ? readJsonLines(path) : [])
    .map(({ value, line }) => checked<EpisodeRecord>(value, { shape: recordShape, place: `${path}:${line}` }))
    .map((record) => upgradeRecord(record, plan))
    .map((record) => plan.priced_later ? repriceRecord(record, plan.models) : record);
  const recorded = new Set(records.map(({ trace }) => trace));
  const continued = records.flatMap(({ continues }) => continues ?? []);
  const unfinished: Charge[] = [];
  for (const name of traceNames(folder).filter((name) => !recorded.has(name))) {
    const events = readTrace(join(folder, name));
    unfinished.push(...chargesOf(trajectoryIn(events, plan)));
    const continues = headerOf(events)?.continues;
    if (continues) continued.push(continues);
  }
  return { folder, plan, records, unfinished, continued };
}

/** Every trace in an experiment's folder, by its path inside it. */
export function traceNames(folder: string): string[] {
  const entries = statOf(join(folder, "traces")) ? entriesOf(join(folder, "traces")) : [];
  return entries.filter(({ name }) => name.endsWith(".jsonl")).map(({ name }) => `traces/${name}`);
}

export function traceOf({ trace }: EpisodeRecord, { folder }: Results): TraceEvent[] | undefined {
  const path = resolve(folder, trace);
  return statOf(path) && readTrace(path);
}

/** The record that stands for each episode. Sorted, so that no sum depends on the order in which episodes ended. */
export function latest({ records }: Pick<Results, "records">): EpisodeRecord[] {
  const byKey = new Map(records.map((record) => [keyOf(record), record]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key)!);
}

/** Everything that was paid for: probes, errors and unfinished episodes too. */
export function allCharges({ records, unfinished, continued }: Results): Charge[] {
  const countedLater = new Set(continued);
  return [...unfinished, ...records.filter(({ trace }) => !countedLater.has(trace)).flatMap(({ charges }) => charges)];
}

/** The trajectory of a trace of this plan, at the plan's prices. */
export function trajectoryIn(events: readonly TraceEvent[], { arms, models }: Plan): Trajectory {
  const arm = arms.find(({ name }) => name === headerOf(events)?.arm) ?? arms[0]!;
  return trajectoryOf(events, { defaultModel: arm.model, models });
}

export function requireTrace(record: EpisodeRecord, results: Results): TraceEvent[] {
  const events = traceOf(record, results);
  if (!events) throw new UsageError(`${resolve(results.folder, record.trace)}: is missing. Restore it`);
  return events;
}

/** Gives nothing for a trace that is gone. */
export function storedTrajectory(record: EpisodeRecord, results: Results): Trajectory | undefined {
  const events = traceOf(record, results);
  return events && trajectoryIn(events, results.plan);
}

/** The same results at other prices. */
export function withPrices(results: Results, models: Endpoints): Results {
  return {
    ...results,
    plan: { ...results.plan, models },
    records: results.records.map((record) => repriceRecord(record, models)),
    unfinished: results.unfinished.map((charge) => repriceCharge(charge, models)),
  };
}
