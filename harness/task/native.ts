import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { hash } from "../input/hash.ts";
import { readYaml } from "../input/yaml.ts";
import { type Files, into, under } from "../sandbox/files.ts";
import { playbookSchema, playbookThatWrites } from "./playbook.ts";
import { taskSchema } from "./schema.ts";
import type { Task } from "./task.ts";

export const TASK_FILE = /^task\.ya?ml$/i;

export function hashFiles(files: Files): string {
  return hash(...[...files.keys()].sort().flatMap((path) => [path, files.get(path)!.bytes]));
}

/** A task in our own format, from its folder's files. `folder` is for messages. */
export function nativeTask(name: string, { folder, files }: { folder: string; files: Files }): Task {
  const entries = [...new Set([...files.keys()].map((path) => path.split("/")[0]!))];
  const entry = (pattern: RegExp): string | undefined => {
    const [first, second] = entries.filter((name) => pattern.test(name));
    if (second) throw new UsageError(`${folder}: holds both ${first} and ${second}. Keep one`);
    return first;
  };
  const source = (path: string): { name: string; bytes: Uint8Array } => ({
    name: join(folder, path),
    bytes: files.get(path)?.bytes ?? new Uint8Array(),
  });
  const part = (name: string): Files => under(files, entry(new RegExp(`^${name}$`, "i")) ?? name);

  const spec = readYaml(source(entry(TASK_FILE)!), taskSchema);
  const task = {
    name,
    tags: spec.tags,
    sandbox: spec.sandbox,
    turns: spec.turns ?? [spec.prompt!],
    checks: spec.checks,
    constraints: spec.constraints,
    workspace: part("workspace"),
    solution: part("solution"),
    hidden: into(part("hidden"), "hidden"),
  };
  const playbookFile = entry(/^playbook\.ya?ml$/i);
  const playbook = playbookFile
    ? readYaml(source(playbookFile), playbookSchema(task))
    : playbookThatWrites(task, task.solution);
  const content = [JSON.stringify([spec, playbook]), hashFiles(task.workspace), hashFiles(task.hidden)];
  const reference = playbookFile ? "playbook" : task.solution.size > 0 ? "solution" : "none";
  return { ...task, playbook, reference, hash: hash(...content) };
}
