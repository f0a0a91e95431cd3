import { isDeepStrictEqual } from "node:util";
import { ADJUSTABLE, fixedParts, type Plan, planOf } from "../experiment/plan.ts";
import { UsageError } from "../input/errors.ts";
import { endpointOf } from "../models/endpoint.ts";
import { keyFor } from "../models/keys.ts";
import { readPlan } from "../results/read.ts";
import { ResultFolder, savePlan } from "../results/store.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, environment, extensionsFor } from "./config.ts";
import { launch } from "./launch.ts";
import { litterAsStored, requireSameTier, storedConfig, storedTasks } from "./stored.ts";

/** Goes on with the experiment in `folder`. Flags may change its limits, and nothing that could change a result. */
export async function resume(folder: string, invocation: Invocation): Promise<number> {
  const stored = readPlan(folder);
  if (!stored.base_url) {
    throw new UsageError(`${folder} ran on a program's own model adapter, which only that program has`);
  }
  const flags = configOf(invocation.values);
  if (flags.out && flags.out !== folder) {
    throw new UsageError("--resume goes on in the folder that it names. Leave --out away");
  }
  const access = accessOf({
    network: stored.settings.network,
    pass_env: stored.settings.pass_env.join(),
    ...invocation.values,
  }, { ...stored.config, ...flags });
  const tasks = await storedTasks(stored, { folder, access, names: flags.tasks, tags: flags.tags, skip: flags.skip });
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

  // Today's defaults may not be the stored ones, so the flags are judged by the difference that they make.
  const { backend, model, base_url, simulated } = stored;
  // Prices change no result, so an experiment that has none can be given some.
  const prices = stored.prices ?? flags.prices ?? null;
  if (flags.prices && !isDeepStrictEqual({ ...flags.prices, as_of: "" }, { ...prices, as_of: "" })) {
    throw new UsageError(
      `Cannot resume with other prices than ${folder} began with. Leave that flag out, or start anew`,
    );
  }
  requireSameTier(prices, stored.prices);
  const planWith = (changes: typeof flags): Plan => {
    const config = {
      ...stored.config,
      ...changes,
      ...changes.strategies && { arms: changes.arms ?? stored.config.arms },
    };
    const choice = { backend, model, ...!simulated && { base_url }, ...config };
    const endpoint = { ...endpointOf(choice, () => undefined), prices };
    return planOf(config, { endpoint, tasks, extensions, granted: access });
  };
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const [before, after] = [planWith({}), planWith(given)];
  const [was, now] = [
    fixedParts({ ...before, settings: { ...before.settings, network: stored.settings.network } }),
    fixedParts(after),
  ];
  const changed = Object.keys({ ...was, ...now }).find((part) => !isDeepStrictEqual(was[part], now[part]));
  if (changed) {
    throw new UsageError(
      `Cannot resume with other ${changed} than ${folder} began with. Leave that flag out, or start anew`,
    );
  }

  const limits = Object.fromEntries(
    ADJUSTABLE.filter((name) => name in given).map((name) => [name, after.settings[name]]),
  );
  const plan = {
    ...stored,
    base_url: after.base_url,
    prices,
    settings: { ...stored.settings, ...limits },
    config: { ...stored.config, ...limits, ...flags.prices && { prices: flags.prices } },
  };
  const store = async (): Promise<ResultFolder> => {
    const opened = await ResultFolder.open(folder);
    if (!isDeepStrictEqual(plan, stored)) savePlan(folder, plan);
    return opened;
  };
  return await launch(
    { plan, tasks, access, extensions, store, key: () => keyFor(plan, { env: environment(), byFlag: true }) },
    invocation,
  );
}
