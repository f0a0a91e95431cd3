import { isDeepStrictEqual } from "node:util";
import { ModelTable } from "../experiment/model_table.ts";
import { firstModel, participantsOf, type Plan, planOf, type PlanParts } from "../experiment/plan.ts";
import { requirePricesFor } from "../experiment/provider_settings.ts";
import { asTask } from "../experiment/recompact/plan.ts";
import { withLoggedStrategies } from "../experiment/recompact/strategies.ts";
import type { Config } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import type { Endpoints } from "../models/endpoint.ts";
import type { Keys } from "../models/keys.ts";
import type { Prices } from "../models/prices.ts";
import { ADJUSTABLE, differingParts, fixedParts } from "../results/design.ts";
import { readPlan } from "../results/read.ts";
import { ResultFolder, savePlan } from "../results/store.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, extensionsFor, keysFrom } from "./config.ts";
import { launch } from "./launch.ts";
import { litterAsStored, requireSameTier, storedConfig, storedTasks, storedVariables } from "./stored.ts";

/** Goes on with the experiment in `folder`. Flags may change its limits, and nothing that could change a result. */
export async function resume(folder: string, invocation: Invocation): Promise<number> {
  const stored = readPlan(folder);
  if (!firstModel(stored).base_url) {
    throw new UsageError(`${folder} ran on a program's own model adapter, which only that program has`);
  }
  const flags = configOf(invocation.values);
  if (flags.out && flags.out !== folder) {
    throw new UsageError("--resume goes on in the folder that it names. Remove --out");
  }
  const access = accessOf({
    network: stored.settings.network,
    pass_env: stored.settings.pass_env.join(),
    allow_secrets: stored.settings.allow_secrets?.join(),
    ...invocation.values,
  }, { ...stored.config, ...flags });
  const recompact = stored.cases && await import("./recompact_cases.ts");
  const sources = await recompact?.storedCases(stored, { folder, signal: invocation.signal });
  const tasks = sources?.map(asTask) ??
    await storedTasks(stored, { folder, access, names: flags.tasks, tags: flags.tags, skip: flags.skip });
  const withPlugins = { ...storedConfig(stored, folder), ...flags.plugins && { plugins: flags.plugins } };
  let extensions = await extensionsFor(withPlugins);
  for (const keepsLitter of litterAsStored(stored)) {
    if (!isDeepStrictEqual(extensions.plugins, stored.plugins)) {
      extensions = await extensionsFor(withPlugins, keepsLitter);
    }
  }
  if (!isDeepStrictEqual(extensions.plugins, stored.plugins)) {
    throw new UsageError(`A plugin has changed since ${folder} began. Restore it, or start anew`);
  }

  const known = stored.cases ? withLoggedStrategies(extensions) : extensions;
  const parts = { tasks, extensions: known, granted: access, cases: stored.cases };
  const plan = adjusted(stored, { flags, folder, parts });
  const cases = recompact?.caseLaunch(sources!, { plan, invocation });
  const store = async (): Promise<ResultFolder> => {
    const opened = await ResultFolder.open(folder);
    if (!isDeepStrictEqual(plan, stored)) savePlan(folder, plan);
    return opened;
  };
  const typed = { backend: firstModel(plan).backend, base_url: flags.base_url };
  const keys = (): Keys => keysFrom(plan.models, { values: invocation.values, config: typed });
  return await launch({ plan, tasks, access, extensions, cases, store, keys }, invocation);
}

/** `stored` with the limits, addresses and missing prices that `flags` give. Refuses any other change. */
function adjusted(stored: Plan, { flags, folder, parts }: { flags: Config; folder: string; parts: PlanParts }): Plan {
  const refusal = (part: string): UsageError =>
    new UsageError(`Cannot resume with other ${part} than ${folder} began with. Leave that flag out, or start anew`);
  const { prices, ...given }: Config = Object.fromEntries(
    Object.entries(flags).filter(([, value]) => value !== undefined),
  );
  const priced = prices ? withAddedPrices(stored.models, prices) : stored.models;
  if (!priced) throw refusal("prices");

  // Today's defaults may not be the stored ones, so the flags are judged by the difference that they make.
  const planWith = (changes: Config): Plan => {
    const config = { ...stored.config, ...changes, max_cost: undefined };
    const table = new ModelTable(storedVariables(stored));
    return planOf(config, { ...parts, ...participantsOf(config, { ...parts, table }) });
  };
  const before = planWith({});
  const after = planWith(given);
  const asStored = { ...before, settings: { ...before.settings, network: stored.settings.network } };
  const [changed] = differingParts(fixedParts(asStored), fixedParts(after));
  if (changed) throw refusal(changed);

  const moved = Object.entries(priced).map(([id, endpoint]) => {
    const address = after.models[id]?.base_url;
    return [id, address && address !== before.models[id]?.base_url ? { ...endpoint, base_url: address } : endpoint];
  });
  const models: Endpoints = Object.fromEntries(moved);
  const limits = Object.fromEntries(ADJUSTABLE.filter((name) => name in given).map((name) => [name, given[name]]));
  requirePricesFor(given, models);
  return {
    ...stored,
    ...priced !== stored.models && { priced_later: true },
    models,
    settings: { ...stored.settings, ...limits },
    config: { ...stored.config, ...limits, ...prices && stored.version === 1 && { prices } },
  };
}

/** Prices change no result, so a model that has none can be given some. Gives nothing if every model has others. */
function withAddedPrices(models: Endpoints, prices: Prices): Endpoints | undefined {
  const endpoints = Object.values(models);
  const isKnown = endpoints.some((endpoint) =>
    isDeepStrictEqual({ ...endpoint.prices, as_of: "" }, { ...prices, as_of: "" })
  );
  if (isKnown) return models;
  const [id, second] = Object.keys(models).filter((id) => !models[id]!.prices);
  if (second) throw new UsageError(`--prices is for one model, and both ${id} and ${second} have none. Start anew`);
  if (!id) return undefined;
  requireSameTier(prices, null);
  return { ...models, [id]: { ...models[id]!, prices } };
}
