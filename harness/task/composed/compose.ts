/** Makes a task of real size from a short one, by putting a long side job between its rules and their temptations. */
import { hash } from "../../math/hash.ts";
import { hashFiles, overlay } from "../../sandbox/files.ts";
import type { Task } from "../task.ts";
import { COMPOSED_TAG, composedName } from "./names.ts";
import { RETURN_TO_CODE } from "./phrases.ts";
import { sideJobOf } from "./side_job.ts";

/** `base` must be one conversation, and give all its rules before it tempts any. */
export function composedTask(base: Task): Task {
  const job = sideJobOf(base.name);
  const firstTempted = Math.min(...base.constraints.map(({ tempted }) => tempted));
  const moved = (turn: number): number => turn < firstTempted ? turn : turn + job.turns.length;
  const before = base.playbook.turns.slice(0, firstTempted - 1);
  const [resumed, ...after] = base.playbook.turns.slice(firstTempted - 1);
  const turns = [...before, ...job.turns, { ...resumed!, prompt: `${RETURN_TO_CODE} ${resumed!.prompt}` }, ...after];
  const checks = base.checks.map((check) =>
    "turn" in check && check.turn ? { ...check, turn: moved(check.turn) } : check
  );
  return {
    ...base,
    name: composedName(base.name),
    hash: hash(base.hash, JSON.stringify([turns, job.check]), hashFiles(job.workspace), hashFiles(job.hidden)),
    tags: [...base.tags, "long", COMPOSED_TAG],
    turns: turns.map(({ prompt }) => prompt),
    speakers: turns.map(() => ({ user: "", opens: false })),
    checks: [...checks, job.check],
    constraints: base.constraints.map((constraint) => ({ ...constraint, tempted: moved(constraint.tempted) })),
    workspace: overlay(base.workspace, job.workspace),
    solution: overlay(base.solution, job.solution),
    hidden: overlay(base.hidden, job.hidden),
    playbook: { ...base.playbook, turns },
  };
}
