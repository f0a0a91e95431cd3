/** What the agent is given in a task, as hashes. Episodes can be graded again for as long as it stays the same. */
import { hash, hashAll } from "../math/hash.ts";
import { digestOf } from "../sandbox/contents.ts";
import type { Files } from "../sandbox/files.ts";
import type { Constraint } from "./schema.ts";
import type { Task } from "./task.ts";

export interface TaskStart {
  readonly turns: string;
  readonly files: string;
  readonly tools: string;
  readonly rules: readonly string[];
}

export function startOf(task: Task): TaskStart {
  const { image, fromImage } = task.environment ?? {};
  const imageParts = fromImage ? [typeof image === "object" ? digestOfAll(image) : image ?? ""] : [];
  return {
    turns: hash(JSON.stringify([task.turns, task.speakers, task.systemPrompt])),
    files: hash(digestOfAll(task.workspace), digestOfAll(fromImage?.added ?? new Map()), ...imageParts),
    tools: hash(JSON.stringify([task.tools, task.servers?.map(({ name }) => name), task.wiki, task.graph])),
    rules: task.constraints.map(ruleHash),
  };
}

/** How `task` differs from `start`, in words. A rule that has been removed is no difference. */
export function differenceFromStart(task: Task, start: TaskStart): string | undefined {
  const now = startOf(task);
  if (now.turns !== start.turns) return "has other turns";
  if (now.files !== start.files) return "has other starting files";
  if (now.tools !== start.tools) return "has other tools";
  const untold = task.constraints.find((constraint) => !start.rules.includes(ruleHash(constraint)));
  return untold && `has other turns: its rule "${untold.id}" is new, reworded or given elsewhere`;
}

function ruleHash({ id, rule, given }: Constraint): string {
  return hash(id, rule, given.in, given.turn);
}

/** Reads no file that is stored by its digest. */
function digestOfAll(files: Files): string {
  return hashAll([...files.keys()].sort().flatMap((path) => [path, digestOf(files.get(path)!)]));
}
