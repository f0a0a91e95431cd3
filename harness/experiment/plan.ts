import { UsageError } from "../input/errors.ts";
import { hash } from "../input/hash.ts";
import { backendOf, DEFAULT_STALL_SECONDS, type Endpoint } from "../models/endpoint.ts";
import { DEFAULT_RETRIES } from "../models/retry.ts";
import type { Task } from "../task/task.ts";
import { VERSION } from "../version.ts";
import { type Arm, armsOf } from "./arms.ts";
import type { ProviderSettings } from "./provider.ts";
import type { EpisodeKey } from "./record.ts";
import type { Config } from "./settings.ts";

/** experiment.json: all that decides an experiment's results. It never holds a key. */
export interface Plan extends Endpoint {
  readonly version: 1;
  readonly harnesslab: string;
  readonly deno: string;
  readonly created: string;
  /** Makes this experiment's nonces its own. */
  readonly salt: string;
  readonly settings: ProviderSettings & {
    readonly tasks: readonly string[];
    readonly tags: readonly string[];
    readonly runs: number;
    readonly context_window: number | null;
    readonly probes: boolean;
    readonly concurrency: number;
    readonly keep_workspaces: boolean;
  };
  /** The first is the baseline. */
  readonly arms: readonly Arm[];
  readonly tasks: readonly { readonly name: string; readonly hash: string; readonly tags: readonly string[] }[];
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

export function planOf(config: Config, { endpoint, tasks }: { endpoint: Endpoint; tasks: readonly Task[] }): Plan {
  const { runs = 3 } = config;
  const arms = armsOf(config);
  if (runs * arms.length * tasks.length > MAX_EPISODES) {
    throw new UsageError(`That is more than ${MAX_EPISODES} episodes. Lower --runs`);
  }
  return {
    version: 1,
    harnesslab: VERSION,
    deno: Deno.version.deno,
    created: new Date().toISOString(),
    ...endpoint,
    salt: saltOf(config, endpoint),
    settings: {
      tasks: config.tasks ?? DEFAULT_TASKS,
      tags: config.tags ?? [],
      runs,
      context_window: config.context_window ?? null,
      probes: config.probes ?? true,
      concurrency: concurrencyOf(config, endpoint),
      ...providerSettingsOf(config, endpoint),
      keep_workspaces: config.keep_workspaces ?? false,
    },
    arms,
    tasks: tasks.map(({ name, hash, tags }) => ({ name, hash, tags })),
  };
}

/**
 * Every episode, in the order to run them: in blocks of one task and run, so that a stop or a slow hour hits all arms
 * alike. The arms take turns at going first.
 */
export function episodesOf({ settings, tasks, arms }: Plan): EpisodeKey[] {
  return Array.from({ length: settings.runs * tasks.length }, (_, block) =>
    arms.map((_, index) => ({
      task: tasks[block % tasks.length]!.name,
      arm: arms[(index + block) % arms.length]!.name,
      run: Math.floor(block / tasks.length) + 1,
    }))).flat();
}

export function nonceOf({ task, run }: EpisodeKey, { arm, salt }: { arm: Arm; salt: string }): string {
  return arm.cache_scope === "arm" ? hash(salt, arm.name) : hash(salt, arm.name, task, run);
}
