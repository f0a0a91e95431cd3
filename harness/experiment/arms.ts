import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { SUMMARY_PROMPT } from "../context/summarise.ts";
import { pick, pickName, UsageError } from "../input/errors.ts";
import type { ModelOptions } from "../models/backends.ts";
import type { ServerSpecs } from "../task/servers.ts";
import type { Injection } from "../variants/inject_error.ts";
import { VARIANTS } from "../variants/mod.ts";
import type { ArmConfig, Config } from "./settings.ts";

/** One setup under test, with nothing left to a default. */
export interface Arm extends ModelOptions {
  readonly name: string;
  readonly strategy: string;
  /** `null` for `full`, which has none. */
  readonly context_budget: number | null;
  readonly shrink_to: number | null;
  readonly keep_steps: number;
  readonly max_steps: number;
  readonly system_prompt: string;
  readonly summary_prompt: string;
  readonly rules: "given" | "withheld";
  readonly cache_scope: "episode" | "arm";
  /** Each one's options, by its name. */
  readonly variants?: Readonly<Record<string, unknown>> | undefined;
  readonly protocol?: "native" | "react" | undefined;
  readonly react_examples?: number | undefined;
  readonly inject_error?: Injection | undefined;
  readonly servers?: ServerSpecs | undefined;
  readonly tools?: readonly string[] | undefined;
  readonly hooks?: readonly string[] | undefined;
  readonly options?: Readonly<Record<string, unknown>> | undefined;
}

/** Names that need no strategy. The last two also set that protocol. */
const PLAIN_ARMS = ["baseline", "native", "react"];
const DEFAULT_STRATEGIES = ["full", "compact", "compact_clear"];
export const DEFAULT_BUDGET = 6000;

/**
 * The arms of `config`, the baseline first. `strategies` may name strategies and arms, and comes before the other `arms`.
 * Several budgets make an arm for each, named like `compact@3000`.
 */
export function armsOf(config: Config, extensions: Extensions = BUILT_IN): Arm[] {
  const defined = config.arms ?? [];
  const known: Record<string, ArmConfig> = Object.fromEntries([
    ...Object.keys(extensions.strategies).map((name) => [name, { name }]),
    ...[...Object.keys(VARIANTS), ...PLAIN_ARMS].map((name) => [name, { name }]),
    ...defined.map((arm) => [arm.name, arm]),
  ]);
  const added = Object.keys(extensions.strategies).filter((name) => !Object.hasOwn(BUILT_IN.strategies, name));
  const names = config.strategies ?? (config.arms ? [] : [...DEFAULT_STRATEGIES, ...added]);
  const listed = names.map((name) => pick(known, name, "strategy"));
  const arms = [...listed, ...defined.filter((arm) => !listed.includes(arm))].flatMap((arm) =>
    sweep(arm, { config, extensions })
  );
  const twice = arms.find((arm, index) =>
    arms.findIndex(({ name }) => name.toLowerCase() === arm.name.toLowerCase()) < index
  );
  if (twice) {
    throw new UsageError(`The arm "${twice.name}" is given twice. To repeat a setup, name it again under "arms"`);
  }
  return arms;
}

function sweep(arm: ArmConfig, { config, extensions }: { config: Config; extensions: Extensions }): Arm[] {
  const names = Object.keys(extensions.strategies);
  const own = Object.keys(VARIANTS).find((name) => name === arm.name.toLowerCase() && !names.includes(name));
  const named = own && { [own]: VARIANTS[own]!.options.parse({}) };
  const variants = (named || arm.variants || config.variants) && { ...named, ...config.variants, ...arm.variants };
  // A control, or an arm that tests something else, needs no strategy. Any other arm without one is more likely a slip.
  const other = named ||
    (["tools", "hooks", "variants", "protocol", "inject_error", "servers"] as const).some((key) => key in arm);
  const fallback = arm.rules === "withheld" || other || PLAIN_ARMS.includes(arm.name.toLowerCase())
    ? "full"
    : undefined;
  const wanted = arm.strategy ?? names.find((name) => name.toLowerCase() === arm.name.toLowerCase()) ?? fallback;
  if (!wanted) {
    throw new UsageError(
      `The arm "${arm.name}" names no strategy. Name it "baseline", or add "strategy:" with one of: ${
        names.join(", ")
      }`,
    );
  }
  const strategy = pickName(names, wanted, "strategy");
  const shared = config.context_budget ?? [DEFAULT_BUDGET];
  const budgets = strategy === "full" ? [null] : arm.context_budget ? [arm.context_budget] : shared;
  const protocol = (["native", "react"] as const).find((name) =>
    name === arm.name.toLowerCase() && !names.includes(name)
  );
  const set = { ...config, ...protocol && { protocol }, ...arm };
  return budgets.map((budget) => {
    if (budget && set.shrink_to && set.shrink_to >= budget) {
      throw new UsageError(
        `The arm "${arm.name}" has shrink_to ${set.shrink_to}. Set it below its budget of ${budget}`,
      );
    }
    return {
      name: budgets.length > 1 ? `${arm.name}@${budget}` : arm.name,
      strategy,
      context_budget: budget,
      shrink_to: budget && (set.shrink_to ?? Math.round(budget / 2)),
      keep_steps: set.keep_steps ?? 3,
      max_steps: set.max_steps ?? 50,
      system_prompt: set.system_prompt ?? SYSTEM_PROMPT,
      summary_prompt: set.summary_prompt ?? SUMMARY_PROMPT,
      rules: set.rules ?? "given",
      cache_scope: set.cache_scope ?? "episode",
      api: set.api,
      cache_ttl: set.cache_ttl,
      thinking: set.thinking,
      reasoning_effort: set.reasoning_effort,
      temperature: set.temperature,
      max_output: set.max_output,
      extra_body: set.extra_body,
      variants,
      protocol: set.protocol,
      react_examples: set.protocol === "react" ? set.react_examples ?? 1 : undefined,
      inject_error: set.inject_error,
      servers: arm.servers ? { ...config.servers, ...arm.servers } : config.servers,
      tools: set.tools?.map((name) => pickName(Object.keys(extensions.tools), name, "tool")),
      hooks: set.hooks?.map((name) => pickName(Object.keys(extensions.hooks), name, "hook")),
      options: set.options,
    };
  });
}
