import { UsageError } from "../../input/errors.ts";
import { hash } from "../../math/hash.ts";
import { hashFiles } from "../../sandbox/files.ts";
import { playbookThatWrites } from "../playbook.ts";
import type { CommandCheck } from "../schema.ts";
import type { Task } from "../task.ts";

type Parts = Pick<Task, "name" | "tags" | "turns" | "checks" | "environment" | "workspace" | "solution" | "hidden">;

/** A task from another format. Those have no constraints, and the mock writes their solution. */
export function importedTask(parts: Parts): Task {
  const task = { ...parts, constraints: [] };
  return {
    ...task,
    playbook: playbookThatWrites(task, task.solution),
    reference: task.solution.size > 0 ? "solution" : "none",
    hash: hash(
      JSON.stringify([task.turns, task.checks]),
      ...[task.workspace, task.hidden, task.solution].map(hashFiles),
    ),
  };
}

export function commandCheck(
  parts: Pick<CommandCheck, "command" | "tests" | "timeout"> & Partial<CommandCheck>,
): CommandCheck {
  return { name: "tests", restore: [], keep: [], ...parts };
}

/** A task of another format that needs something we lack. The loader lists them all at once. */
export class UnsupportedTask extends UsageError {}
