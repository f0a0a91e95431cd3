import { basename, dirname, join, resolve } from "node:path";
import { nearest, UsageError } from "../input/errors.ts";
import { entriesOf, readFolder, statOf } from "../sandbox/files.ts";
import { builtInFiles, builtInIds } from "./built_in.ts";
import { nativeTask, TASK_FILE } from "./native.ts";
import type { Task } from "./task.ts";

const MAX_SUITE_DEPTH = 6;

/** The tasks that `names` stand for: paths first, else built-in suites and tasks. Loads all of them or throws. */
export function loadTasks(names: readonly string[], tags: readonly string[] = []): Task[] {
  const tasks = new Map<string, Task>();
  for (const task of names.flatMap(tasksNamed)) {
    const twin = tasks.get(task.name.toLowerCase());
    if (twin && twin.hash !== task.hash) {
      throw new UsageError(`Two different tasks are named "${task.name}". Rename one`);
    }
    tasks.set(task.name.toLowerCase(), task);
  }
  const known = [...new Set([...tasks.values()].flatMap((task) => task.tags))].sort();
  const unknown = tags.find((tag) => !known.includes(tag));
  if (unknown) throw new UsageError(`No task has the tag "${unknown}". The tags are: ${known.join(", ") || "(none)"}`);
  return [...tasks.values()].filter((task) => tags.length === 0 || tags.some((tag) => task.tags.includes(tag)));
}

function tasksNamed(name: string): Task[] {
  const ids = builtInIds();
  const wanted = name.toLowerCase().replaceAll("\\", "/").replace(/^tasks\/|\/$/g, "");
  const matches = ids.filter((id) => id === wanted || id.split("/").includes(wanted));
  const info = statOf(name);
  if (info?.isFile && TASK_FILE.test(basename(name))) return tasksIn(dirname(name));
  if (info?.isFile) throw new UsageError(`${name}: is not a task. Name a folder that holds task.yaml`);
  const found = info ? tasksIn(name) : [];
  if (found.length > 0) return found;
  if (matches.length > 0) {
    return matches.map((id) => nativeTask(basename(id), { folder: `tasks/${id}`, files: builtInFiles(id) }));
  }
  if (info) throw new UsageError(`${name}: holds no task.yaml, nor any folder that does`);
  const names = [...new Set(ids.flatMap((id) => id.split("/")))];
  throw new UsageError(
    `Unknown task "${name}". Did you mean "${nearest(name, names)}"?\nGive a folder, or one of: ${names.join(", ")}`,
  );
}

/** The task in `folder`, or those below it. */
function tasksIn(folder: string, depth = 0): Task[] {
  const entries = entriesOf(folder).filter(({ name }) => !name.startsWith("."));
  if (entries.some(({ name }) => TASK_FILE.test(name))) {
    return [nativeTask(basename(resolve(folder)), { folder, files: readFolder(folder) })];
  }
  // A task whose file is misnamed must not drop out of the suite unnoticed.
  const sign = entries.find(({ name }) => /^(workspace|solution|hidden|playbook\.ya?ml|tasks?\.ya?ml.*)$/i.test(name));
  if (sign) throw new UsageError(`${folder}: holds ${sign.name} but no task.yaml. Add it, or move the folder away`);
  if (depth >= MAX_SUITE_DEPTH) return [];
  return entries.map(({ name }) => join(folder, name)).filter((path) => statOf(path)?.isDirectory)
    .flatMap((path) => tasksIn(path, depth + 1));
}
