import type { Model } from "../agent/seams.ts";
import { extended, type Extensions } from "../context/extensions.ts";
import { withArmFilesRead } from "../experiment/arm_files.ts";
import { ModelTable } from "../experiment/model_table.ts";
import { makePlan } from "../experiment/plan.ts";
import { preflight } from "../experiment/preflight.ts";
import { type ArmConfig, type Config, configSchema, withDefaults } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { checked } from "../input/json.ts";
import type { Endpoint, EndpointChoice } from "../models/endpoint.ts";
import { keysFor, type TypedAddress } from "../models/keys.ts";
import { loadPlugins } from "../plugins/load.ts";
import { limitReport } from "../report/spending.ts";
import { writeReports } from "../report/write.ts";
import { latest, readResults } from "../results/read.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { runPlan } from "../results/resume.ts";
import { ResultFolder } from "../results/store.ts";
import { withRunContext } from "../runners/run_context.ts";
import { hostVariable } from "../sandbox/programs.ts";
import { summarise, type Summary } from "../statistics/summary.ts";
import { loadTasks } from "../task/load.ts";

export interface ExperimentOptions extends Partial<Pick<Extensions, "strategies" | "tools" | "hooks">> {
  /** Your own model adapter, in place of a backend. The settings' `model` and `prices` then describe it. */
  readonly model?: Model;
  readonly signal?: AbortSignal;
  readonly onEpisode?: (record: EpisodeRecord) => void;
}

export interface ExperimentResult {
  /** Holds the same files as after the `experiment` command. */
  readonly folder: string;
  readonly summary: Summary;
  readonly episodes: readonly EpisodeRecord[];
  /** Why some episodes did not run, or which spending limit the last ones reached. */
  readonly stopped: string | undefined;
}

/** Runs an experiment. `settings` are those of a config file; a mistake in them throws `UsageError`. */
export async function runExperiment(
  settings: Readonly<Record<string, unknown>> = {},
  options: ExperimentOptions = {},
): Promise<ExperimentResult> {
  const { model: adapter, signal = new AbortController().signal, onEpisode, ...added } = options;
  const config = withArmFilesRead(
    configSchema.parse(checked(settings, { shape: configSchema, place: "settings" })),
    ".",
  );
  const extensions = extended(await loadPlugins(config.plugins ?? []), added, "options");
  const table = adapter ? new ModelTable(undefined, adapterEndpoint) : new ModelTable(hostVariable);
  const tasks = await loadTasks(withDefaults(config).tasks, { tags: config.tags, skip: config.skip });
  const plan = await makePlan(config, { tasks, extensions, table });
  if (adapter && Object.keys(plan.models).length > 1) {
    throw new UsageError("settings: name several models, but options.model is one. Leave one of the two out");
  }
  // The program's own settings are not a file from someone else, so its addresses count as typed.
  const keys = adapter ? {} : keysFor(plan.models, { env: hostVariable, typed: modelChoicesIn(config) });

  return await withRunContext(
    { signal, extensions, image: config.image, wiki: plan.settings.wiki },
    async (context) => {
      await preflight(plan, { tasks, context });
      const store = await ResultFolder.create(plan, config.out);
      try {
        const stopped = await runPlan(plan, {
          tasks,
          store,
          context,
          keys,
          adapter,
          onProgress: ({ record }) => record && onEpisode?.(record),
        });
        const results = readResults(store.folder);
        const summary = { ...summarise(results), ...limitReport(stopped?.limit) };
        writeReports(store.folder, { summary, results });
        return { folder: store.folder, summary, episodes: latest(results), stopped: stopped?.reason };
      } finally {
        store.close();
      }
    },
  );
}

function adapterEndpoint({ model = "adapter", prices }: EndpointChoice): Endpoint {
  return { backend: "custom", model, base_url: "", simulated: false, prices: prices ?? null };
}

function modelChoicesIn(config: Config): TypedAddress[] {
  const owners: (Config | ArmConfig)[] = [config, ...config.arms ?? []];
  return [...owners, ...owners.flatMap(({ summary_model }) => summary_model ?? []), config.judge_model ?? {}];
}
