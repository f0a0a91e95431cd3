/** From a config and its tasks to a plan. */
import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { UsageError } from "../input/errors.ts";
import { backendOf, type Endpoint, type Endpoints, type ModelSetup } from "../models/endpoint.ts";
import { withAllListPrices } from "../models/list_prices.ts";
import type { ProviderSettings } from "../models/provider.ts";
import type { RuleText } from "../rules/memory.ts";
import { instructionsBesideRules } from "../task/rule_files.ts";
import { startOf, type TaskStart } from "../task/start.ts";
import { canUseJudge, type Task, withoutToolRules } from "../task/task.ts";
import type { HistoryEvent } from "../trajectory/events.ts";
import { VERSION } from "../version.ts";
import { withArmFiles } from "./arm_files.ts";
import { type Arm, armsOf, type ArmSources, hasExternalArm, setupsOf } from "./arms.ts";
import { ModelTable } from "./model_table.ts";
import { concurrencyOf, providerSettingsOf, saltOf } from "./provider_settings.ts";
import { type Config, type Metric, withDefaults } from "./settings.ts";

export interface PlannedTask {
  readonly name: string;
  readonly hash: string;
  readonly tags: readonly string[];
  /** How many of its rules can be lost. */
  readonly rules: number;
  /** Its rules that arrive in a tool result, if no arm is given them because one is an external agent. */
  readonly rules_left_out?: number;
  /** How many rules it has that only a model can grade. */
  readonly judged_rules?: number;
  /** The words of each rule, for the report. Older results lack them. */
  readonly rule_texts?: readonly RuleText[];
  /** Format version 1 lacks it. */
  readonly start?: TaskStart;
}

export interface CaseSettings {
  /** Where a conversation with no compaction is cut. */
  readonly budget: number;
  readonly next_step: boolean;
  /** Without one, the mock stands in the plan and is never called. */
  readonly has_model: boolean;
}

/** Who takes part: the arms, the judge, and the models that they name. */
export interface Participants {
  /** The first is the baseline. */
  readonly arms: readonly Arm[];
  /** Only where the config names one, and a task has a use for it. Otherwise the first arm's model judges. */
  readonly judge_model?: ModelSetup | undefined;
  readonly models: Endpoints;
}

/** experiment.json: all that decides an experiment's results. It never holds a key. */
export interface Plan extends Participants {
  /** 2 with several models. */
  readonly version: 1 | 2;
  readonly simulated: boolean;
  readonly harnesslab: string;
  readonly deno: string;
  readonly created: string;
  /** The folder that its paths start from, relative to its own. */
  readonly started_in: string;
  /** The settings as the user gave them. */
  readonly config: Config;
  /** For a fork: where it comes from, and the messages that every episode starts with. */
  readonly fork?: { readonly episode: string; readonly step: number; readonly lead: readonly HistoryEvent[] };
  /** From `recompact`: each task is a conversation, and is tagged with the kind of its cuts. */
  readonly cases?: CaseSettings;
  /** The experiment whose episodes these are, graded again. */
  readonly regraded_from?: string;
  /** A model got its prices in a resume, so earlier records lack its cost. */
  readonly priced_later?: true;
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
    /** Our loop is given the AGENTS.md or CLAUDE.md. Only where that can matter, and older results lack it. */
    readonly reads_instructions?: true | undefined;
    readonly concurrency: number;
    readonly keep_workspaces: boolean;
    readonly primary_metric: Metric;
    readonly margin: number | null;
    readonly within_task: boolean;
    /** What the user allowed the sandboxes. Only the variables' names are stored. */
    readonly network: string;
    readonly pass_env: readonly string[];
    readonly allow_secrets?: readonly string[];
  };
  readonly plugins: Extensions["plugins"];
  readonly tasks: readonly PlannedTask[];
}

export interface PlanParts extends ArmSources {
  readonly tasks: readonly Task[];
  readonly cases?: Omit<CaseSettings, "has_model"> | undefined;
  readonly granted?: {
    readonly network: string;
    readonly passed: Readonly<Record<string, string>>;
    readonly allowedSecrets?: readonly string[] | undefined;
  };
}

/** Of `recompact`: what the agent really kept, and that with the restored text. */
export const LOGGED_STRATEGIES: readonly string[] = ["logged", "logged_protected"];
const MAX_EPISODES = 1_000_000;

export async function makePlan(config: Config, parts: PlanParts): Promise<Plan> {
  const participants = participantsOf(config, parts);
  return planOf(config, { ...parts, ...participants, models: await withAllListPrices(participants.models) });
}

export function participantsOf(
  config: Config,
  { tasks, table = new ModelTable(), ...sources }: PlanParts,
): Participants {
  const arms = armsOf(config, { ...sources, table });
  const isJudged = config.judge_model && tasks.some(canUseJudge);
  const judge = isJudged ? judgeFrom(config, { first: arms[0]!, table }) : undefined;
  const models = table.endpointsOf([...arms.flatMap(setupsOf), judge]);
  requireAllOrNoneSimulated(models);
  requireEmbeddings(arms, models);
  return { arms, judge_model: judge, models };
}

/** A judge that the config names does not take the first arm's options, since they may be what is tested. */
export function judgeFrom(config: Config, { first, table }: { first: ModelSetup; table: ModelTable }): ModelSetup {
  const main = { model: first.model, ...first.api && { api: first.api } };
  return table.addBeside(main, { choice: config.judge_model!, home: table.withBackend(config) });
}

/** What an agent really kept is known only where it compacted. */
export function canRun({ strategy }: Arm, { tags }: PlannedTask, { cases }: Pick<Plan, "cases">): boolean {
  return !cases || !LOGGED_STRATEGIES.includes(strategy) || tags.includes("logged");
}

export function firstModel({ arms, models }: Participants): Endpoint {
  return models[arms[0]!.model]!;
}

/** One judge serves all arms. */
export function judgeOf({ arms, judge_model }: Participants): ModelSetup {
  return judge_model ?? arms[0]!;
}

export function planOf({ out: _, ...config }: Config, parts: PlanParts & Participants): Plan {
  const { arms, judge_model, models, granted, cases, extensions = BUILT_IN } = parts;
  const set = withDefaults(config);
  const [shard, shards] = config.shard?.split("/").map(Number) ?? [];
  const tasks = parts.tasks.map((task) => plannedTask(task, arms));
  const hasRules = tasks.some(({ rules }) => rules > 0);
  if (config.primary_metric === "words_kept" && !cases) throw new UsageError("words_kept is a score of recompact");
  if (config.primary_metric === "obeyed_rate" && !hasRules && !cases) {
    throw new UsageError("No task has a rule that can be lost, so obeyed_rate cannot decide. Choose pass_rate or cost");
  }
  if (set.runs * arms.length * tasks.length > MAX_EPISODES) {
    throw new UsageError(`That is more than ${MAX_EPISODES} episodes. Lower --runs`);
  }
  const first = models[arms[0]!.model]!;
  const hasWiki = parts.tasks.some(({ tools }) => tools?.includes("wiki"));
  return {
    version: versionFor(models),
    harnesslab: VERSION,
    deno: Deno.version.deno,
    created: new Date().toISOString(),
    simulated: first.simulated && !cases,
    ...cases && { cases: { ...cases, has_model: !first.simulated } },
    models,
    judge_model,
    started_in: ".",
    config,
    salt: saltOf(config, first),
    settings: {
      tasks: set.tasks,
      tags: config.tags ?? [],
      runs: set.runs,
      ...shard && { shards: { held: [shard], of: shards! } },
      context_window: config.context_window ?? null,
      probes: set.probes,
      ...hasWiki && { wiki: config.wiki ?? (first.simulated ? "offline" : "live") },
      ...mayReadInstructions(arms, parts.tasks) && { reads_instructions: true },
      concurrency: concurrencyOf(config, models),
      ...providerSettingsOf(config, models),
      keep_workspaces: set.keep_workspaces,
      primary_metric: config.primary_metric ?? (cases ? "words_kept" : hasRules ? "obeyed_rate" : "pass_rate"),
      margin: config.margin ?? null,
      within_task: set.within_task,
      network: granted?.network ?? "none",
      pass_env: Object.keys(granted?.passed ?? {}),
      ...granted?.allowedSecrets?.length && { allow_secrets: granted.allowedSecrets },
    },
    plugins: extensions.plugins,
    arms,
    tasks,
  };
}

function mayReadInstructions(arms: readonly Arm[], tasks: readonly Task[]): boolean {
  return arms.filter(({ agent }) => !agent).some(({ workspace_files: own }) =>
    tasks.some(({ workspace, constraints, environment }) =>
      environment?.fromImage || instructionsBesideRules(withArmFiles(workspace, own), constraints)
    )
  );
}

export function versionFor(models: Endpoints): Plan["version"] {
  return Object.keys(models).length > 1 ? 2 : 1;
}

export function plannedTask(task: Task, arms: readonly Arm[]): PlannedTask {
  const { constraints } = taskFor(arms, task);
  const rules = constraints.filter(({ given }) => given.in !== "system").length;
  const leftOut = task.constraints.length - constraints.length;
  return {
    name: task.name,
    hash: task.hash,
    tags: task.tags,
    rules,
    ...leftOut > 0 && { rules_left_out: leftOut },
    ...task.judgedRules && { judged_rules: task.judgedRules.length },
    rule_texts: constraints.map(({ id, rule, keywords }) => ({ id, rule, keywords })),
    start: startOf(task),
  };
}

/** The task as these arms all get it. */
export function taskFor(arms: readonly Arm[], task: Task): Task {
  return hasExternalArm(arms) ? withoutToolRules(task) : task;
}

export function requireAllOrNoneSimulated(models: Endpoints): void {
  const real = Object.values(models).find(({ simulated }) => !simulated);
  if (real && Object.values(models).some(({ simulated }) => simulated)) {
    throw new UsageError(
      `The mock is simulated, so it cannot be in one experiment with ${real.backend}. Give every arm a "backend", or add --backend`,
    );
  }
}

export function requireEmbeddings(arms: readonly Arm[], models: Endpoints): void {
  for (const { name, model, variants } of arms) {
    const endpoint = models[model]!;
    const wantsThem = (variants?.select_tools as { embeddings?: string } | undefined)?.embeddings;
    if (wantsThem && backendOf(endpoint).lacks?.includes("embeddings")) {
      throw new UsageError(
        `The arm "${name}" asks for embeddings, and ${endpoint.backend} has none. Leave that option out`,
      );
    }
  }
}
