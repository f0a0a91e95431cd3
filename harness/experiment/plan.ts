import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { UsageError } from "../input/errors.ts";
import { hash } from "../math/hash.ts";
import { DEFAULT_STALL_SECONDS } from "../models/connect.ts";
import { backendOf, type Endpoint } from "../models/endpoint.ts";
import type { ProviderSettings } from "../models/provider.ts";
import { DEFAULT_RETRIES } from "../models/retry.ts";
import type { EpisodeKey } from "../results/record.ts";
import type { Task } from "../task/task.ts";
import type { TraceEvent } from "../trajectory/trace.ts";
import { VERSION } from "../version.ts";
import { type Arm, armsOf } from "./arms.ts";
import type { Config, Metric } from "./settings.ts";

/** experiment.json: all that decides an experiment's results. It never holds a key. */
export interface Plan extends Endpoint {
  readonly version: 1;
  readonly harnesslab: string;
  readonly deno: string;
  readonly created: string;
  /** The folder that its paths start from, relative to its own. */
  readonly started_in: string;
  /** The settings as the user gave them. */
  readonly config: Config;
  /** For a fork: where it comes from, and the messages that every episode starts with. */
  readonly fork?: { readonly episode: string; readonly step: number; readonly lead: readonly TraceEvent[] };
  /** Makes this experiment's nonces its own. */
  readonly salt: string;
  readonly settings: ProviderSettings & {
    readonly tasks: readonly string[];
    readonly tags: readonly string[];
    readonly runs: number;
    /** Which shards of the experiment this is: one, or several once they are merged. */
    readonly shards?: { readonly held: readonly number[]; readonly of: number };
    readonly context_window: number | null;
    readonly probes: boolean;
    /** Only where a task has the wiki tool. */
    readonly wiki?: string;
    readonly concurrency: number;
    readonly keep_workspaces: boolean;
    readonly primary_metric: Metric;
    readonly margin: number | null;
    readonly within_task: boolean;
    /** What the user allowed the sandboxes. Only the variables' names are stored. */
    readonly network: string;
    readonly pass_env: readonly string[];
  };
  readonly plugins: Extensions["plugins"];
  /** The first is the baseline. */
  readonly arms: readonly Arm[];
  /** `rules` counts those that can be lost. */
  readonly tasks: readonly {
    readonly name: string;
    readonly hash: string;
    readonly tags: readonly string[];
    readonly rules: number;
  }[];
}

export const DEFAULT_TASKS = ["coding"];
const MAX_EPISODES = 1_000_000;

export function providerSettingsOf(config: Config, endpoint: Endpoint): ProviderSettings {
  const { hosted, bills, simulated } = backendOf(endpoint);
  const priced = endpoint.prices !== null || bills;
  if (config.max_cost && !priced) {
    throw new UsageError(
      `--max-cost needs a price, and "${endpoint.model}" has none. Add --prices, or use --max-tokens`,
    );
  }
  return {
    seed: config.seed ?? 0,
    mock_rule_loss: config.mock_rule_loss ?? 0.25,
    mock_slip: config.mock_slip ?? 0.25,
    max_cost: config.max_cost ?? (priced && !simulated ? 10 : null),
    max_tokens: config.max_tokens ?? (hosted && !priced ? 30_000_000 : null),
    max_attempts: config.max_attempts ?? DEFAULT_RETRIES.max_attempts,
    retry_delay: config.retry_delay ?? DEFAULT_RETRIES.retry_delay,
    stall_timeout: config.stall_timeout ?? DEFAULT_STALL_SECONDS,
  };
}

export function saltOf({ seed = 0 }: Config, { simulated }: Endpoint): string {
  return simulated ? String(seed) : crypto.randomUUID();
}

/** On a server of the user's own, episodes at the same time can evict each other's cache or overflow a shared context. */
export function concurrencyOf({ concurrency }: Config, endpoint: Endpoint): number {
  return concurrency ?? (backendOf(endpoint).hosted || endpoint.simulated ? 8 : 1);
}

export interface PlanParts {
  readonly endpoint: Endpoint;
  readonly tasks: readonly Task[];
  readonly extensions?: Extensions;
  readonly granted?: { readonly network: string; readonly passed: Readonly<Record<string, string>> };
}

export function planOf(
  { out: _, ...config }: Config,
  { endpoint, tasks: loaded, granted, extensions = BUILT_IN }: PlanParts,
): Plan {
  const { runs = 3 } = config;
  const [shard, shards] = config.shard?.split("/").map(Number) ?? [];
  const tasks = loaded.map(({ name, hash, tags, constraints }) => ({
    name,
    hash,
    tags,
    rules: constraints.filter(({ given }) => given.in !== "system").length,
  }));
  const hasRules = tasks.some(({ rules }) => rules > 0);
  if (config.primary_metric === "obeyed_rate" && !hasRules) {
    throw new UsageError("No task has a rule that can be lost, so obeyed_rate cannot decide. Choose pass_rate or cost");
  }
  const arms = armsOf(config, extensions);
  requireEmbeddings(arms, endpoint);
  if (runs * arms.length * tasks.length > MAX_EPISODES) {
    throw new UsageError(`That is more than ${MAX_EPISODES} episodes. Lower --runs`);
  }
  return {
    version: 1,
    harnesslab: VERSION,
    deno: Deno.version.deno,
    created: new Date().toISOString(),
    ...endpoint,
    started_in: ".",
    config,
    salt: saltOf(config, endpoint),
    settings: {
      tasks: config.tasks ?? DEFAULT_TASKS,
      tags: config.tags ?? [],
      runs,
      ...shard && { shards: { held: [shard], of: shards! } },
      context_window: config.context_window ?? null,
      probes: config.probes ?? true,
      ...loaded.some(({ tools }) => tools?.includes("wiki")) &&
        { wiki: config.wiki ?? (endpoint.simulated ? "offline" : "live") },
      concurrency: concurrencyOf(config, endpoint),
      ...providerSettingsOf(config, endpoint),
      keep_workspaces: config.keep_workspaces ?? false,
      primary_metric: config.primary_metric ?? (hasRules ? "obeyed_rate" : "pass_rate"),
      margin: config.margin ?? null,
      within_task: config.within_task ?? false,
      network: granted?.network ?? "none",
      pass_env: Object.keys(granted?.passed ?? {}),
    },
    plugins: extensions.plugins,
    arms,
    tasks,
  };
}

export function requireEmbeddings(arms: readonly Arm[], endpoint: Endpoint): void {
  const arm = arms.find(({ variants }) => (variants?.select_tools as { embeddings?: string } | undefined)?.embeddings);
  if (arm && backendOf(endpoint).lacks?.includes("embeddings")) {
    throw new UsageError(
      `The arm "${arm.name}" asks for embeddings, and ${endpoint.backend} has none. Leave that option out`,
    );
  }
}

/** The settings that can change no result, so that a resumed experiment may have others. */
export const ADJUSTABLE = [
  "max_cost",
  "max_tokens",
  "concurrency",
  "max_attempts",
  "retry_delay",
  "stall_timeout",
  "keep_workspaces",
  "margin",
] as const;

/** All that makes two plans the same design, by the name of each part. A server's address is no part of it. */
export function fixedParts(
  { backend, model, prices, plugins, arms, tasks, settings, config, fork }: Plan,
): Record<string, unknown> {
  const free: readonly string[] = [...ADJUSTABLE, "tasks", "tags", "pass_env"];
  const fixed = Object.fromEntries(Object.entries(settings).filter(([name]) => !free.includes(name)));
  return JSON.parse(
    JSON.stringify({
      backend,
      model,
      prices,
      plugins,
      arms,
      tasks,
      ...fixed,
      image: config.image ?? null,
      fork: fork ?? null,
    }),
  );
}

/**
 * Every episode, in the order to run them: in blocks of one task and run, so that a stop or a slow hour hits all arms
 * alike. The arms take turns at going first, and the blocks are dealt out to the shards like cards.
 */
export function episodesOf({ settings, tasks, arms }: Plan): EpisodeKey[] {
  const { shards } = settings;
  return Array.from({ length: settings.runs * tasks.length }, (_, block) =>
    arms.map((_, index) => ({
      task: tasks[block % tasks.length]!.name,
      arm: arms[(index + block) % arms.length]!.name,
      run: Math.floor(block / tasks.length) + 1,
    }))).filter((_, block) => !shards || shards.held.includes(shardOf(block, shards.of))).flat();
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
