/**
 * What a launcher grants for the things that a config or a stored result names. Either may come from someone else, and
 * whatever harnesslab may read can be mounted and so shown to a model. So they get less than a command line does.
 */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { isMapping } from "../input/mappings.ts";
import {
  exists,
  type Grants,
  isFile,
  isFolder,
  isManifest,
  isWithin,
  logFile,
  ownerFolder,
  pathsInList,
  realPath,
} from "./grant_paths.ts";

interface Place {
  readonly cwd: string;
  readonly home: string | undefined;
  /** The names of the flags that were given. */
  readonly typed: readonly string[];
}

const ADDRESS_KEYS = ["base_url", "wiki", "url", "serverurl", "httpurl"];
/** Their keys are the user's own, and no settings. */
const FREE_FORM_KEYS = ["extra_body", "options", "env", "headers"];
const MAX_SUITE_DEPTH = 8;
const PRIVATE_ADDRESS = /^(10\.\d+|127\.\d+|172\.(1[6-9]|2\d|3[01])|192\.168)\.\d+\.\d+$/;
const PRIVATE_NAME = /^[\w-]+$|\.(lan|local|home\.arpa)$/;

export async function configGrants(file: string, place: Place & { takesOut: boolean }): Promise<Grants> {
  const { parse } = await import("yaml");
  return unlessDamaged(() => {
    const config: unknown = parse(textOf(file), { uniqueKeys: false, merge: true, logLevel: "error" });
    const folder = dirname(file);
    const isBeside = (path: string): boolean =>
      !holdsHome(folder, place) && realPath(path).startsWith(join(realPath(folder), sep));

    const listed = ["tasks", "plugins"].flatMap((key) => valuesAt(config, key))
      .flatMap((list) => typeof list === "string" ? pathsInList(list, [folder, place.cwd]) : textsIn(list));
    // A name is looked for beside the config, and then in the current folder.
    const runnable = listed.map(ownerFolder).flatMap((name) => {
      const near = resolve(folder, name);
      return exists(near) ? [near] : [near, resolve(place.cwd, name)];
    });
    const mounts = valuesAt(config, "mounts").flat().map((mount) => isMapping(mount) ? valuesAt(mount, "from") : mount);
    const armFiles = valuesAt(config, "workspace_files").filter(isMapping).map(Object.values);
    const shown = textsIn([mounts, armFiles, valuesAt(config, "files")]).map((name) => resolve(folder, name));
    const outputs = place.takesOut && !place.typed.includes("out") ? textsIn(valuesAt(config, "out")) : [];
    return {
      read: [
        ...runnable.filter((path) => isBeside(path) || isRunnable(path, place)),
        ...shown.filter((path) => isBeside(path) || !exists(path)),
      ],
      write: outputs.map((name) => resolve(place.cwd, name)).filter((path) => isBeside(path) && isUnused(path)),
      urls: ownAddresses(config),
    };
  });
}

export function storedGrants(folder: string, place: Place): Grants {
  return unlessDamaged(() => {
    const { settings, config, arms, models, cases, started_in } = JSON.parse(textOf(join(folder, "experiment.json")));
    const paths = (names: unknown): string[] =>
      textsIn(names).map((name) => resolve(folder, started_in, ownerFolder(name)));
    // `recompact` mounts nothing, and takes from a log only the conversations whose hashes it has stored.
    const logs = cases && place.typed.includes("resume") ? paths(settings.tasks) : [];
    return {
      read: [
        ...paths([settings.tasks, config.plugins]).filter((path) => isRunnable(path, place)),
        ...logs.map(logFile).filter((path) => !holdsHome(path, place)),
      ],
      urls: ownAddresses([settings, config, arms, models]),
    };
  });
}

/** The command itself explains a file that is missing or damaged. */
function unlessDamaged(find: () => Grants): Grants {
  try {
    return find();
  } catch {
    return {};
  }
}

/** A pipe is left for the command, since it can be read only once. */
function textOf(path: string): string {
  return isFile(path) ? readFileSync(path, "utf8").replace(/^\ufeff/, "") : "";
}

/** The values of `key` at any depth, however it is spelt. */
function valuesAt(node: unknown, key: string): unknown[] {
  if (Array.isArray(node)) return node.flatMap((item) => valuesAt(item, key));
  if (!isMapping(node)) return [];
  return Object.entries(node).flatMap(([spelt, value]) => {
    const name = spelt.trim().toLowerCase().replaceAll("-", "_");
    if (name === key) return [value];
    return FREE_FORM_KEYS.includes(name) ? [] : valuesAt(value, key);
  });
}

function textsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return typeof value === "string" ? [value] : [];
}

/** A host on the internet could be the author's, and would be sent the user's tasks and files. It has to be typed. */
function ownAddresses(settings: unknown): string[] {
  return textsIn(ADDRESS_KEYS.map((key) => valuesAt(settings, key))).filter((url) => {
    const host = URL.canParse(url) ? new URL(url).hostname : "";
    // Clouds serve a machine's credentials under these names.
    if (/^(metadata|instance-data)\b/.test(host)) return false;
    return PRIVATE_ADDRESS.test(host) || PRIVATE_NAME.test(host);
  });
}

function holdsHome(folder: string, { home }: Place): boolean {
  const real = realPath(folder);
  return real === dirname(real) || !!home && isWithin(home, folder);
}

/** A path that is not there counts too: it may be a built-in name, and the command has to look. */
function isRunnable(path: string, place: Place): boolean {
  return !exists(path) || !holdsHome(path, place) && holdsOnlyTasks(path);
}

/** A task, a plugin, or a folder in which each folder is such. */
function holdsOnlyTasks(folder: string, depth = 0): boolean {
  if (!isFolder(folder) || depth > MAX_SUITE_DEPTH) return false;
  const names = readdirSync(folder);
  if (names.some(isManifest) || isFile(join(folder, ".meta", "config.json"))) return true;
  const inner = names.filter((name) => !name.startsWith(".")).map((name) => join(folder, name)).filter(isFolder);
  return inner.length > 0 && inner.every((path) => holdsOnlyTasks(path, depth + 1));
}

function isUnused(path: string): boolean {
  return !exists(path) || isFolder(path) && readdirSync(path).length === 0;
}
