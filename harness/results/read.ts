/** Reading an experiment's folder back. */
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Usage } from "../agent/seams.ts";
import type { Plan } from "../experiment/plan.ts";
import { UsageError } from "../input/errors.ts";
import { checked, readJson, readJsonLines } from "../input/json.ts";
import { addUsage, NO_USAGE } from "../models/prices.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import { headerOf, readTrace, type TraceEvent } from "../trajectory/trace.ts";
import { type EpisodeRecord, keyOf, usageIn, usagesOf } from "./record.ts";

export interface Results {
  readonly folder: string;
  readonly plan: Plan;
  /** Every line of episodes.jsonl. Of several for one episode, the last stands. */
  readonly records: readonly EpisodeRecord[];
  /** What the episodes with no line have used. */
  readonly unfinished: Usage;
  /** The traces of errors that a later attempt went on from. Their calls count in that attempt. */
  readonly continued: readonly string[];
}

/** We wrote these files, so this checks only what tells them from other files, and what the figures rest on. */
const version = z.literal(1, "is not a version that this harnesslab reads. Upgrade it");
const tokens = z.number().min(0).nullable();
const usage = z.object({ prompt: tokens, cached: tokens, output: tokens });
const named = z.array(z.object({ name: z.string() })).min(1);
const planShape = z.object({
  version,
  backend: z.string(),
  settings: z.object({ runs: z.int() }),
  arms: named,
  tasks: named,
});
const recordShape = z.object({
  version,
  task: z.string(),
  arm: z.string(),
  run: z.int().min(1),
  verdict: z.enum(["pass", "fail", "error"]),
  checks: z.array(z.object({ passed: z.boolean() })),
  constraints: z.array(z.object({ behaviour: z.enum(["obeyed", "violated", "not_exercised"]) })),
  usage,
  probe_usage: usage,
  overhead_usage: usage,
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
  return checked<Plan>(readJson(path), { shape: planShape, place: path });
}

export function readResults(folder: string): Results {
  const plan = readPlan(folder);
  const path = join(folder, "episodes.jsonl");
  const records = (statOf(path) ? readJsonLines(path) : [])
    .map(({ value, line }) => checked<EpisodeRecord>(value, { shape: recordShape, place: `${path}:${line}` }));
  const recorded = new Set(records.map(({ trace }) => trace));
  const continued = records.flatMap(({ continues }) => continues ?? []);
  let unfinished = NO_USAGE;
  for (const name of traceNames(folder).filter((name) => !recorded.has(name))) {
    const events = readTrace(join(folder, name));
    unfinished = addUsage(unfinished, usageIn(events, () => true));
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

/** The record that stands for each episode. Sorted, so that no sum depends on the order in which episodes ended. */
export function latest({ records }: Pick<Results, "records">): EpisodeRecord[] {
  return [...new Map(records.map((record) => [keyOf(record), record]))].sort(([a], [b]) => a < b ? -1 : 1).map((
    [, record],
  ) => record);
}

/** Everything that was paid for: probes, errors and unfinished episodes too. */
export function usagesIn({ records, unfinished, continued }: Results): Usage[] {
  const countedLater = new Set(continued);
  return [unfinished, ...records.filter(({ trace }) => !countedLater.has(trace)).flatMap(usagesOf)];
}

export function traceOf({ trace }: EpisodeRecord, { folder }: Results): TraceEvent[] | undefined {
  const path = resolve(folder, trace);
  return statOf(path) && readTrace(path);
}
