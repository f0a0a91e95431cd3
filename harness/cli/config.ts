/** Settings from the flags, the config file and the environment. */
import { dirname, isAbsolute, join, resolve } from "node:path";
import { parse } from "dotenv";
import { z } from "zod";
import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { withArmFilesRead } from "../experiment/arm_files.ts";
import { laidOver, ModelTable, withOneModel } from "../experiment/model_table.ts";
import { type ArmConfig, type Config, configSchema, isSetting } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { decodeText, readUserFile } from "../input/files.ts";
import { mainIssue, plainIssue } from "../input/schema.ts";
import { keysInOrder, readYaml } from "../input/yaml.ts";
import type { Endpoint, Endpoints, ModelSetup, ReadVariable } from "../models/endpoint.ts";
import { type Keys, keysFor } from "../models/keys.ts";
import { withAllListPrices } from "../models/list_prices.ts";
import { statOf } from "../sandbox/files.ts";
import { hostVariable } from "../sandbox/programs.ts";
import type { Invocation } from "./arguments.ts";
import { withPathCommasEscaped } from "./paths.ts";

/** The settings among the flags, laid over those of the config file, laid over `base`. */
export function configOf(values: Invocation["values"], base?: Config): Config {
  const settings = Object.fromEntries(Object.entries(values).filter(([name]) => isSetting(name)));
  const flags = configSchema.safeParse(withPathCommasEscaped(settings, ["."]), { error: plainIssue });
  if (!flags.success) {
    const issue = mainIssue(flags.error.issues);
    const key = String(issue.path[0]);
    throw new UsageError(
      `--${key.replaceAll("_", "-")} ${values[key]}: ${[...issue.path.slice(1), issue.message].join(" ")}`,
    );
  }
  const own: Config = values.config === undefined ? {} : readConfig(String(values.config));
  const file = laidOver({ ...base, ...own.arms && { strategies: undefined } }, own);
  // On the command line, --strategies chooses among the arms. In a file it only goes before them.
  const chosen = flags.data.strategies?.map((name) => name.toLowerCase());
  const arms = file.arms?.filter(({ name }) => chosen?.includes(name.toLowerCase()) ?? true);
  return laidOver({ ...file, arms }, flags.data);
}

/** The key of each model, or the reason why one cannot be sent. Only --base-url counts as typed: a config does not. */
export function keysFrom(
  models: Endpoints,
  { values, config }: { values: Invocation["values"]; config: Config },
): Keys {
  const env = environment();
  const typed = "base_url" in values ? [new ModelTable(env).withBackend(config)] : [];
  return keysFor(models, { env, typed });
}

/** For a command that calls one model. */
export async function oneModelOf(
  config: Config,
): Promise<{ setup: ModelSetup; endpoint: Endpoint; models: Endpoints }> {
  const table = new ModelTable(environment());
  const setup = table.add(withOneModel(config));
  const models = await withAllListPrices(table.endpointsOf([setup]));
  return { setup, endpoint: models[setup.model]!, models };
}

export async function extensionsFor({ plugins }: Config, keepsLitter?: (path: string) => boolean): Promise<Extensions> {
  return plugins ? await (await import("../plugins/load.ts")).loadPlugins(plugins, keepsLitter) : BUILT_IN;
}

function readConfig(path: string): Config {
  const schema = z.preprocess((settings) => withPathCommasEscaped(settings, [dirname(path), "."]), configSchema);
  const file = { name: path, bytes: readUserFile(path) };
  const config = withArmFilesRead(readYaml(file, schema), dirname(path));
  // The first arm is the baseline, also when the arms are named by numbers.
  const order = config.arms?.some(({ name }) => /^\d+$/.test(name)) ? keysInOrder(file, "arms") : [];
  config.arms?.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const beside = (name: string): string => {
    const near = join(dirname(path), name);
    return !isAbsolute(name) && statOf(near) ? near : name;
  };
  for (const { servers = {} } of [config, ...config.arms ?? []] as Pick<Config, "servers">[]) {
    for (const server of Object.values(servers)) {
      for (const mount of server && "command" in server && server.mounts || []) mount.from = beside(mount.from);
    }
  }
  for (const { agent } of (config.arms ?? []) as ArmConfig[]) {
    // In full, so that a resume from another folder finds them.
    if (agent?.files) agent.files = resolve(dirname(path), agent.files);
    for (const mount of agent?.mounts ?? []) {
      mount.from = mount.from.startsWith("~") ? mount.from : resolve(beside(mount.from));
    }
  }
  return {
    ...config,
    ...config.tasks && { tasks: config.tasks.map(beside) },
    ...config.plugins && { plugins: config.plugins.map(beside) },
  };
}

/** Variables from the environment, else from .env in the current folder. An empty one counts as unset. */
export function environment(): ReadVariable {
  let file: Record<string, string> | undefined;
  return (name) => {
    const set = hostVariable(name)?.trim();
    return set ||
      (file ??= statOf(".env")?.isFile ? parse(decodeText(readUserFile(".env"), ".env")) : {})[name]?.trim() ||
      undefined;
  };
}
