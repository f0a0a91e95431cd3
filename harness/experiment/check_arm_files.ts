/** Whether each arm's own files make the difference that they seem to make. */
import { isCode } from "../authoring/repo/file_kinds.ts";
import { giveawayTest } from "../authoring/repo/giveaways.ts";
import { UsageError } from "../input/errors.ts";
import type { RunContext } from "../runners/run_context.ts";
import { overlay, textAt } from "../sandbox/files.ts";
import { instructionFileIn } from "../task/instruction_files.ts";
import type { Task } from "../task/task.ts";
import { plural } from "../text/format.ts";
import { brief } from "../text/shorten.ts";
import { historyOf, type Trajectory } from "../trajectory/trajectory.ts";
import { type ArmFiles, withArmFiles } from "./arm_files.ts";
import type { Arm } from "./arms.ts";

/** Text that only sends the agent to another file, as `@AGENTS.md` does. */
const ONLY_IMPORTS = /^(@\S+\s*)+$/;

export function checkArmFiles(
  arms: readonly Arm[],
  { tasks, tell }: { tasks: readonly Task[] } & Pick<RunContext, "tell">,
): void {
  // The files in an image are not known yet.
  if (tasks.some(({ environment }) => environment?.fromImage)) return;
  for (const { name, workspace_files: own = {} } of arms) {
    const giveaway = giveawayNote(name, { own, tasks });
    if (giveaway) tell?.(giveaway);
    const removed = Object.keys(own).filter((path) => own[path] === null);
    const missing = removed.filter((path) => !tasks.some(({ workspace }) => workspace.has(path)));
    for (const path of missing) {
      const twin = tasks.flatMap(({ workspace }) => [...workspace.keys()])
        .find((other) => other.toLowerCase() === path.toLowerCase());
      if (twin) throw new UsageError(`The arm "${name}" removes ${path}, which no task has. Did you mean ${twin}?`);
      tell?.(`The arm "${name}" removes ${path}, which no task has.`);
    }
    const standIns = tasks.flatMap(({ workspace }) => {
      if (!removed.includes(instructionFileIn(workspace)?.path ?? "")) return [];
      const next = instructionFileIn(withArmFiles(workspace, own));
      return next && !Object.hasOwn(own, next.path) && !ONLY_IMPORTS.test(next.text) ? next.path : [];
    });
    if (standIns.length === 0) continue;
    tell?.(
      `In ${plural(standIns.length, "task")}, the arm "${name}" still has ${standIns[0]}, which agents read instead. ` +
        `To remove it too, add "${standIns[0]}: null".`,
    );
  }
}

/** Today's AGENTS.md may describe the fix of an older commit, and its arm would then win unfairly. */
function giveawayNote(arm: string, { own, tasks }: { own: ArmFiles; tasks: readonly Task[] }): string | undefined {
  const found = tasks.flatMap((task) => {
    const line = lineWithSolution(task, own);
    return line ? { task: task.name, line } : [];
  });
  if (found.length === 0) return undefined;
  return `The files of the arm "${arm}" may give away the solution of ${plural(found.length, "task")}: ` +
    `"${brief(found[0]!.line, 100)}". Take such lines out, or add: --skip ${found.map(({ task }) => task).join(",")}`;
}

/** The first line that the arm adds, and that tells more of the solution than the prompt does. */
function lineWithSolution({ workspace, solution, turns }: Task, own: ArmFiles): string | undefined {
  const added = Object.entries(own).flatMap(([path, text]) => {
    const held = textAt(workspace, path);
    return text?.split(/\r?\n/).filter((line) => !held.includes(line)) ?? [];
  });
  if (added.length === 0) return undefined;
  const change = { before: workspace, after: overlay(workspace, solution) };
  const paths = [...solution.keys()].filter(isCode);
  return added.find(giveawayTest({ change, paths, tests: turns.join("\n") }));
}

/** A note, if an external agent sent none of the instruction files that its arm has. */
export function unreadFileNote({ name, workspace_files: own }: Arm, trajectory: Trajectory): string | undefined {
  const file = instructionFileIn(withArmFiles(new Map(), own));
  if (!file) return undefined;
  const sent = historyOf(trajectory).map(({ content }) => content).join("\n");
  const lines = Object.values(own!).flatMap((text) => text?.split("\n") ?? []).map((line) => line.trim());
  const longest = lines.sort((a, b) => b.length - a.length).slice(0, 5).filter(Boolean);
  if (longest.some((line) => sent.includes(line))) return undefined;
  return `In a trial, the agent of the arm "${name}" did not send its ${file.path} to the model. Does it read a file of another name?`;
}
