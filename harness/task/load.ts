import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { nearest, UsageError } from "../input/errors.ts";
import { entriesOf, type Files, readFolder, statOf, textOf } from "../sandbox/files.ts";
import { withoutLitter } from "../sandbox/litter.ts";
import { mayUse } from "../sandbox/permissions.ts";
import { withoutSecrets } from "../sandbox/secret_files.ts";
import { shellWord } from "../sandbox/shell.ts";
import { allBuiltInIds, builtInTasks } from "./built_in.ts";
import { exercismTask } from "./importers/exercism.ts";
import { HUMAN_EVAL_FILE, humanEvalTasks } from "./importers/human_eval.ts";
import { UnsupportedTask } from "./importers/imported.ts";
import type { LoadOptions } from "./load_options.ts";
import { loadNativeTask, TASK_FILE } from "./native.ts";
import { leftOutNote } from "./secrets.ts";
import type { Task, TaskFolder } from "./task.ts";

const MAX_SUITE_DEPTH = 8;
/** What only a task's folder holds. */
const SIGNS =
  /^(workspace|solution|hidden|playbook\.ya?ml|tasks?\.(ya?ml|toml).*|instruction\.md|\.meta|\.docs|\.exercism)$/i;

type Search = LoadOptions & {
  skips(path: string): boolean;
  /** Is given the reason for each folder whose task cannot run. */
  readonly unsupported: Map<string, string>;
};

/** The tasks that `names` stand for: paths first, else built-in suites and tasks. Loads all of them or throws. */
export async function loadTasks(names: readonly string[], options: LoadOptions = {}): Promise<Task[]> {
  const tasks = new Map<string, Task>();
  const unused = new Set(options.skip);
  const unsupported = new Map<string, string>();
  const skips = (path: string): boolean => {
    const spelt = `/${path.replaceAll("\\", "/").toLowerCase()}`;
    const found = options.skip?.filter((name) => spelt.endsWith(`/${name.toLowerCase().replace(/\/$/, "")}`)) ?? [];
    for (const name of found) unused.delete(name);
    return found.length > 0;
  };
  for (const name of names) {
    for (const task of await tasksNamed(name, { ...options, skips, unsupported })) {
      if (skips(task.name)) continue;
      const twin = tasks.get(task.name.toLowerCase());
      if (twin && twin.hash !== task.hash) {
        throw new UsageError(`Two different tasks are named "${task.name}". Rename one`);
      }
      tasks.set(task.name.toLowerCase(), task);
    }
  }
  if (unsupported.size > 0) throw unsupportedError(unsupported, options.skip);
  if (unused.size > 0) {
    throw new UsageError(`--skip ${[...unused][0]}: names no task or folder among those given. Check its spelling`);
  }
  if (tasks.size === 0) throw new UsageError("--skip leaves no task. Skip fewer");
  const { tags = [] } = options;
  const known = [...new Set([...tasks.values()].flatMap((task) => task.tags))].sort();
  const unknown = tags.find((tag) => !known.includes(tag));
  if (unknown) throw new UsageError(`No task has the tag "${unknown}". The tags are: ${known.join(", ") || "(none)"}`);
  const chosen = [...tasks.values()].filter((task) => tags.length === 0 || tags.some((tag) => task.tags.includes(tag)));
  const note = leftOutNote(chosen);
  if (note) options.tell?.(note);
  return chosen;
}

function unsupportedError(reasons: ReadonlyMap<string, string>, skipped: readonly string[] = []): UsageError {
  const names = [...reasons.keys()].map((folder) => basename(resolve(folder)));
  const list = [...new Set([...skipped, ...names])].map((name) => name.replaceAll(",", "\\,")).join();
  return new UsageError(`${[...reasons.values()].join("\n")}\nTo run the others, give --skip ${shellWord(list)}`);
}

/** `name` as a path from the current folder, if there is such a path from `start`. */
export function pathOrName(name: string, start: string): string {
  if (isAbsolute(name) || resolve(start) === Deno.cwd()) return name;
  const path = relative(".", resolve(start, name)) || ".";
  // A built-in name must not ask for a folder that is out of our scope.
  const builtIn = allBuiltInIds().some((id) => id.split("/").includes(name));
  return (mayUse(path, "read") || !builtIn) && statOf(path) ? path : name;
}

async function tasksNamed(name: string, options: Search): Promise<Task[]> {
  const info = statOf(name);
  if (info?.isFile && HUMAN_EVAL_FILE.test(name)) return humanEvalTasks(name);
  if (info?.isFile && !/^task\.(ya?ml|toml)$/i.test(basename(name))) {
    throw new UsageError(`${name}: is not a task. Name a task's folder, or a HumanEval .jsonl or .jsonl.gz file`);
  }
  const refusedBefore = options.unsupported.size;
  const found = info ? await tasksIn(info.isFile ? dirname(name) : name, options) : [];
  if (found.length > 0 || options.unsupported.size > refusedBefore) return found;

  const ids = allBuiltInIds();
  const wanted = name.toLowerCase().replaceAll("\\", "/").replace(/^tasks\/|\/$/g, "");
  const matches = ids.filter((id) => id === wanted || id.split("/").includes(wanted));
  if (matches.length > 0) return builtInTasks(matches);
  if (info) {
    throw new UsageError(`${name}: holds no task.yaml, task.toml or .meta/config.json, nor any folder that does`);
  }
  if (/[\\/]|\.\w+$/.test(name)) throw new UsageError(`${name}: no such file or folder. Check the path`);
  const names = [...new Set(ids.flatMap((id) => id.split("/")))];
  throw new UsageError(
    `Unknown task "${name}". Did you mean "${nearest(name, names)}"?\nGive a path, or one of: ${names.join(", ")}`,
  );
}

/** The task in `folder`, or those below it. */
async function tasksIn(folder: string, options: Search, depth = 0): Promise<Task[]> {
  const names = entriesOf(folder).map(({ name }) => name);
  const read = (): TaskFolder => ({
    name: basename(resolve(folder)),
    folder,
    files: filesOfTask(readFolder(folder), { ...options, folder }),
  });
  if (names.some((name) => TASK_FILE.test(name))) return [{ ...await loadNativeTask(read(), options), folder }];
  if (names.includes("task.toml")) {
    const { harborTask } = await import("./importers/harbor.ts");
    try {
      return [{ ...harborTask(read(), options), folder }];
    } catch (error) {
      if (!(error instanceof UnsupportedTask)) throw error;
      if (!options.skips(folder)) options.unsupported.set(folder, error.message);
      return [];
    }
  }
  if (statOf(join(folder, ".meta/config.json"))?.isFile) {
    // A track's repository also describes its concepts in this way. They are prose, not exercises.
    if (names.includes("about.md")) return [];
    const source = read();
    const { files, leftOut } = withoutSecrets(source.files, options.keepsSecrets ? ["**"] : []);
    return [{ ...exercismTask({ ...source, files }), folder, ...leftOut.length > 0 && { secretsLeftOut: leftOut } }];
  }
  // A task whose file is misnamed must not drop out of the suite unnoticed.
  const sign = names.find((name) => SIGNS.test(name));
  if (sign && !statOf(join(folder, ".docs/help.md"))) {
    throw new UsageError(
      `${folder}: holds ${sign} but no task.yaml, task.toml or .meta/config.json. Add it, or move the folder away`,
    );
  }
  const tasks: Task[] = [];
  for (const name of names.filter((name) => !/^(\.|node_modules$|workspaces$)/.test(name))) {
    const path = join(folder, name);
    if (!statOf(path)?.isDirectory || options.skips(path)) continue;
    if (depth >= MAX_SUITE_DEPTH) {
      throw new UsageError(`${path}: is more than ${MAX_SUITE_DEPTH} folders deep. Name a folder nearer to the tasks`);
    }
    tasks.push(...await tasksIn(path, options, depth + 1));
  }
  return tasks;
}

/** A task that names a kind of litter, such as .DS_Store, is about it, and keeps it. */
function filesOfTask(all: Files, { folder, keepsLitter }: LoadOptions & { folder: string }): Files {
  const statement = [...all].filter(([path]) => /^(task\.ya?ml|instruction\.md)$/i.test(path));
  const text = statement.map(([, file]) => textOf(file)).join("\n");
  return withoutLitter(all, ({ path, name }) => keepsLitter?.(join(folder, path)) ?? text.includes(name));
}
