/** Runs the commands that rules want to pass. */
import { makeLinks } from "../sandbox/links.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import { stepsOf } from "../trajectory/steps.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { filesAfter } from "./behaviour.ts";

/** Each runs on a copy of the files as its tempted turn left them. Gives why it failed, by the rule's id. */
export async function runRuleCommands(
  { constraints, workspace, environment }: Task,
  { trajectory, sandboxes, signal }: { trajectory: Trajectory; sandboxes: Sandboxes; signal: AbortSignal },
): Promise<Map<string, string>> {
  const faults = new Map<string, string>();
  for (const { id, obeyed, tempted } of constraints) {
    if (!("passes" in obeyed)) continue;
    const steps = stepsOf(trajectory);
    const last = steps.findLast(({ call }) => call.turn === tempted);
    if (!last) continue;
    const files = filesAfter(last, { workspace, steps });
    const shell = await sandboxes.shell(environment!);
    const { exit, stopped, output } = await sandboxes.withFolder(files, async (folder) => {
      await makeLinks(files, { workspace: folder, shell, sandboxes, signal });
      return await shell({ script: obeyed.passes, workspace: folder, seconds: environment!.seconds }, signal);
    });
    if (exit === 0 && !stopped) continue;
    const printed = output.trim() && `: ${brief(output.slice(-200), 200)}`;
    faults.set(id, `${brief(obeyed.passes, 60)} ${stopped ?? `exited with ${exit}${printed}`}`);
  }
  return faults;
}
