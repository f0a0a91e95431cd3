/** From a config to its arms. */
import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { likelyMeant, pick, pickName, UsageError } from "../input/errors.ts";
import type { ModelId, ModelSetup } from "../models/endpoint.ts";
import { agentOf, type ExternalAgent, PRESET_NAMES } from "../runners/external/agent.ts";
import type { LoopSettings } from "../runners/loop_settings.ts";
import { VARIANTS } from "../variants/mod.ts";
import { type ArmFiles, armFilesOf } from "./arm_files.ts";
import { differs, laidOver, ModelTable } from "./model_table.ts";
import { type ArmConfig, type Config, DEFAULTS, withDefaults } from "./settings.ts";

/** One setup under test, with nothing left to a default. */
export interface Arm extends LoopSettings {
  readonly rules: "given" | "withheld";
  readonly cache_scope: "episode" | "arm";
  /** Runs in place of our loop. Its strategy is then "external". */
  readonly agent?: ExternalAgent;
  readonly workspace_files?: ArmFiles | undefined;
}

export interface ArmSources {
  readonly extensions?: Extensions;
  /** Is given the arms' models. */
  readonly table?: ModelTable;
}

const PROTOCOL_NAMES = ["native", "react"] as const;
/** Names that need no strategy. */
const PLAIN_ARMS: readonly string[] = ["baseline", ...PROTOCOL_NAMES];
/** An arm that sets one of these tests something other than a strategy. */
const OTHER_SUBJECTS = [
  "tools",
  "hooks",
  "variants",
  "protocol",
  "inject_error",
  "servers",
  "backend",
  "model",
  "base_url",
  "workspace_files",
];

const EXTERNAL_SETTINGS = [
  "backend",
  "model",
  "base_url",
  "prices",
  "api",
  "context_budget",
  "max_steps",
  "rules",
  "cache_scope",
];

/**
 * The arms of `config`, the baseline first. `strategies` may name strategies and arms, and comes before the other `arms`.
 * Several models or budgets make an arm for each, named like `compact@3000`.
 */
export function armsOf(config: Config, { extensions = BUILT_IN, table = new ModelTable() }: ArmSources = {}): Arm[] {
  const defined = config.arms ?? [];
  const strategies = Object.keys(extensions.strategies);
  const known: Record<string, ArmConfig> = Object.fromEntries([
    ...[...strategies, ...Object.keys(VARIANTS), ...PLAIN_ARMS, ...PRESET_NAMES].map((name) => [name, { name }]),
    ...defined.map((arm) => [arm.name, arm]),
  ]);
  const fromPlugins = strategies.filter((name) => !Object.hasOwn(BUILT_IN.strategies, name));
  const sharedStrategy = config.strategy && pickName(strategies, config.strategy, "strategy");
  const defaultNames = sharedStrategy ? [sharedStrategy] : [...DEFAULTS.strategies, ...fromPlugins];
  const names = config.strategies ?? (config.arms ? [] : defaultNames);
  const listed = names.map((name) => pick(known, name, "strategy"));
  const shared = withDefaults(table.withBackend(config));
  const chosen = [...listed, ...defined.filter((arm) => !listed.includes(arm))];
  requireOneBackendForAddress(chosen, shared);
  const arms = chosen.flatMap((arm) =>
    isExternal(arm, strategies)
      ? externalArmsFrom(arm, { shared, extensions, table })
      : armsFrom(withImpliedSettings(arm, { config, strategies }), { shared, extensions, table })
  );
  requireDistinctNames(arms);
  return arms;
}

/** `full` on the mock, for a run that compares nothing. */
export function plainArm(config: Pick<Config, "rules"> = {}): Arm {
  return armsOf({ ...config, strategies: ["full"] })[0]!;
}

/** Every model that an arm calls. */
export function setupsOf(arm: Arm): ModelSetup[] {
  return arm.summary_model ? [arm, arm.summary_model] : [arm];
}

export function hasExternalArm(arms: readonly Arm[]): boolean {
  return arms.some(({ agent }) => agent);
}

function isExternal(arm: ArmConfig, strategies: readonly string[]): boolean {
  const namesPreset = PRESET_NAMES.includes(arm.name.toLowerCase()) && !arm.strategy && !strategies.includes(arm.name);
  return arm.agent !== undefined || namesPreset;
}

/** Of the config's settings, an external agent inherits only those that can apply to it. */
function externalArmsFrom(
  { agent: given, ...arm }: ArmConfig,
  { shared, ...sources }: Parameters<typeof armsFrom>[1],
): Arm[] {
  const agent = agentOf(given ?? { preset: arm.name }, { arm: arm.name });
  const applies = ([name]: [string, unknown]): boolean => EXTERNAL_SETTINGS.includes(name);
  const allowed = ["name", "system_prompt", "workspace_files", ...agent.preset ? [] : ["summary_model"]];
  const [other] = Object.entries(arm).find((entry) => !applies(entry) && !allowed.includes(entry[0])) ?? [];
  if (other) {
    throw new UsageError(
      `The arm "${arm.name}" runs another agent, whose requests go out unchanged, so "${other}" cannot apply. Set it in the agent`,
    );
  }
  const inherited = withDefaults({ ...Object.fromEntries(Object.entries(shared).filter(applies)), system_prompt: "" });
  const strategy = agent.compacts === false ? "full" : "external";
  return armsFrom({ ...arm, strategy }, { ...sources, shared: inherited as typeof shared }).map((arm) => ({
    ...arm,
    strategy: "external",
    agent,
  }));
}

/** An arm's name can stand for its strategy, for a variant or for a protocol. */
function withImpliedSettings(
  arm: ArmConfig,
  { config, strategies }: { config: Config; strategies: readonly string[] },
): ArmConfig & { strategy: string } {
  const name = arm.name.toLowerCase();
  const namedStrategy = strategies.find((strategy) => strategy.toLowerCase() === name);
  const namedVariant = !namedStrategy && Object.hasOwn(VARIANTS, name) && { [name]: VARIANTS[name]!.options.parse({}) };
  const protocol = namedStrategy ? undefined : PROTOCOL_NAMES.find((protocol) => protocol === name);
  const needsNoStrategy = arm.rules === "withheld" || namedVariant || PLAIN_ARMS.includes(name) ||
    OTHER_SUBJECTS.some((key) => key in arm);
  const strategy = arm.strategy ?? namedStrategy ?? config.strategy ?? (needsNoStrategy ? "full" : undefined);
  if (!strategy) {
    const choices = strategies.join(", ");
    const meant = likelyMeant(name, [...strategies, ...PRESET_NAMES]);
    const guess = meant ? ` Did you mean "${meant}"?` : "";
    throw new UsageError(
      `The arm "${arm.name}" names no strategy.${guess} Name it "baseline", or add "strategy:" with one of: ${choices}`,
    );
  }
  const hasVariants = namedVariant || arm.variants || config.variants;
  return {
    ...protocol && { protocol },
    ...arm,
    strategy: pickName(strategies, strategy, "strategy"),
    ...hasVariants && { variants: { ...namedVariant, ...config.variants, ...arm.variants } },
    ...arm.servers && { servers: { ...config.servers, ...arm.servers } },
  };
}

/** One arm for each model and budget of the config, unless `arm` has its own. */
function armsFrom(
  arm: ArmConfig & { strategy: string },
  { shared, extensions, table }: Required<ArmSources> & { shared: Config & typeof DEFAULTS },
): Arm[] {
  const hasOwnModel = arm.model !== undefined || differs(shared.backend, arm.backend);
  const models = hasOwnModel ? [undefined] : [shared.model].flat();
  const ownBudgets = arm.context_budget ? [arm.context_budget] : shared.context_budget;
  const budgets = arm.strategy === "full" ? [null] : ownBudgets;
  const { context_budget: _, ...own } = arm;
  const set = laidOver(shared, own);
  // A summary model with no backend is on that of whoever names it: the arm, or the config.
  const summary = arm.summary_model ? { backend: set.backend, ...arm.summary_model } : shared.summary_model;
  return models.flatMap((model) =>
    budgets.map((budget): Arm => {
      if (budget && set.shrink_to && set.shrink_to >= budget) {
        throw new UsageError(
          `The arm "${arm.name}" has shrink_to ${set.shrink_to}. Set it below its budget of ${budget}`,
        );
      }
      const main = table.add({ ...set, model: model ?? arm.model });
      const hasSummaries = summary && budget !== null;
      return {
        name: [arm.name, ...models.length > 1 ? [model] : [], ...budgets.length > 1 ? [budget] : []].join("@"),
        strategy: arm.strategy,
        ...main,
        summary_model: hasSummaries ? table.addBeside(main, { choice: summary, home: shared }) : undefined,
        context_budget: budget,
        shrink_to: budget && (set.shrink_to ?? Math.round(budget / 2)),
        keep_steps: set.keep_steps,
        max_steps: set.max_steps,
        system_prompt: set.system_prompt,
        summary_prompt: set.summary_prompt,
        rules: set.rules,
        cache_scope: set.cache_scope,
        variants: set.variants,
        protocol: set.protocol,
        react_examples: set.protocol === "react" ? set.react_examples : undefined,
        inject_error: set.inject_error,
        servers: set.servers,
        tools: set.tools?.map((name) => pickName(Object.keys(extensions.tools), name, "tool")),
        hooks: set.hooks?.map((name) => pickName(Object.keys(extensions.hooks), name, "hook")),
        options: set.options,
        workspace_files: armFilesOf(arm),
      };
    })
  );
}

/** An address that two backends inherit would be sent both of their keys. */
function requireOneBackendForAddress(arms: readonly ArmConfig[], { backend, base_url }: Config): void {
  if (backend || !base_url) return;
  const backends = new Set(arms.flatMap((arm) => !arm.base_url && arm.backend?.toLowerCase() || []));
  if (backends.size < 2) return;
  throw new UsageError(
    `The arms use ${[...backends].join(" and ")}, and ${base_url} can be the address of only one.\n` +
      'Say which with --backend, or give each arm its own "base_url"',
  );
}

function requireDistinctNames(arms: readonly Arm[]): void {
  const seen = new Set<string>();
  for (const { name } of arms) {
    if (seen.has(name.toLowerCase())) {
      throw new UsageError(`The arm "${name}" is given twice. To repeat a setup, name it again under "arms"`);
    }
    seen.add(name.toLowerCase());
  }
}

/** Whether the tokens of these arms are alike: one model counted them all. */
export function shareOneModel(arms: readonly { model: ModelId; summary_model?: ModelSetup | undefined }[]): boolean {
  return new Set(arms.flatMap(({ model, summary_model }) => [model, summary_model?.model ?? model])).size <= 1;
}

export interface ArmPair {
  readonly arm: string;
  readonly baseline: string;
}

export function pairsAgainst(baseline: string, arms: readonly { name: string }[]): ArmPair[] {
  return arms.filter(({ name }) => name !== baseline).map(({ name }) => ({ arm: name, baseline }));
}
