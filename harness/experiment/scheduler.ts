/** Which episodes a plan has, and running them several at a time. */
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { hash } from "../math/hash.ts";
import type { Provider } from "../models/provider.ts";
import type { Arm } from "./arms.ts";
import { canRun, type Plan } from "./plan.ts";

export interface EpisodeKey {
  readonly task: string;
  readonly arm: string;
  /** Counts from 1. */
  readonly run: number;
}

export function keyOf({ task, arm, run }: EpisodeKey): string {
  return JSON.stringify([task, arm, run]);
}

/** A name for an episode that is safe as a file name and is no other episode's. */
export function episodeId({ task, arm, run }: EpisodeKey): string {
  const safe = (name: string): string =>
    /^\w[\w@-]{0,59}$/.test(name) ? name : `${name.replace(/^-|[^\w@-]/g, "_").slice(0, 50)}-${hash(name).slice(0, 8)}`;
  return `${safe(task)}.${safe(arm)}.${run}`;
}

/**
 * Every episode, in the order to run them: in blocks of one task and run, so that a stop or a slow hour hits all arms
 * alike. The arms take turns at going first, and the blocks go to the shards in rotation.
 */
export function episodesOf(plan: Plan): EpisodeKey[] {
  const { settings: { shards, runs }, tasks, arms } = plan;
  const episodesIn = (block: number): EpisodeKey[] => {
    const task = tasks[block % tasks.length]!;
    const inTurn = arms.map((_, index) => arms[(index + block) % arms.length]!);
    const run = Math.floor(block / tasks.length) + 1;
    return inTurn.filter((arm) => canRun(arm, task, plan)).map((arm) => ({ task: task.name, arm: arm.name, run }));
  };
  const blocks = Array.from({ length: runs * tasks.length }, (_, block) => block);
  return blocks.filter((block) => !shards || shards.held.includes(shardOf(block, shards.of))).flatMap(episodesIn);
}

export function shardOf(block: number, shards: number): number {
  return block % shards + 1;
}

export function nonceOf(
  { task, run }: EpisodeKey,
  { arm, salt, attempt }: { arm: Arm; salt: string; attempt: number },
): string {
  return arm.cache_scope === "arm"
    ? hash(salt, arm.name)
    : hash(salt, arm.name, task, run, ...attempt > 1 ? [attempt] : []);
}

/** Starts no episode once `provider` has stopped, and halts it if one throws. */
export async function runEach<T>(
  episodes: readonly T[],
  { concurrency, provider, run }: { concurrency: number; provider: Provider; run(episode: T): Promise<void> },
): Promise<void> {
  await pLimit(concurrency).map(episodes, async (episode) => {
    // A mock episode may never leave the microtask queue, where no signal, timer or finalizer runs.
    await sleep(0);
    if (!provider.stopped) await run(episode).catch((error) => provider.halt(error));
  });
}
