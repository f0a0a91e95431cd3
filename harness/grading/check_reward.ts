import { join } from "node:path";
import type { Environment } from "../sandbox/environment.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { into, textOf } from "../sandbox/files.ts";
import { readFiles } from "../sandbox/scan.ts";
import type { RewardCheck, Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import type { Finding, Submission } from "./submission.ts";

/** Harbor's protocol: tests/test.sh runs on a copy of the work, and must write a reward of 1. Its exit code is ignored. */
export async function checkReward(
  check: RewardCheck,
  task: Task,
  { folder: workFolder, sandboxes, signal }: Submission,
): Promise<Finding> {
  const shell = await sandboxes.shell(task.environment as Environment);
  return await sandboxes.withFolder(into(check.reward, "tests"), async (folder) => {
    const workspace = join(folder, "work");
    const tests = join(folder, "tests");
    const logs = join(folder, "logs");
    for (const path of [workspace, join(logs, "verifier"), join(logs, "agent")]) {
      Deno.mkdirSync(path, { recursive: true });
    }
    const mounts = [
      { source: workFolder(), target: "/harnesslab-work" },
      { source: tests, target: "/tests", writable: true },
      { source: logs, target: "/logs", writable: true },
    ];
    // Copied in the container, so that links, modes and empty folders come along and no link is followed on the host.
    const script = "cp -a /harnesslab-work/. . && chmod +x /tests/test.sh && /tests/test.sh";
    const { stopped, output } = await shell(
      { script, workspace, mounts, env: check.env, seconds: check.timeout },
      signal,
    );
    const written = readFiles(logs, (path) => path.startsWith("verifier/reward."));
    const json = rewardIn(written.get("verifier/reward.json"));
    const text = rewardIn(written.get("verifier/reward.txt"));
    const reward = written.has("verifier/reward.json") ? json : text;
    if (stopped) return { passed: false, evidence: stopped };
    // A failure, and no error as in Harbor: the agent can cause it, and an error would be run again.
    if (reward === undefined) {
      return { passed: false, evidence: `test.sh left no readable reward: ${brief(output.slice(-160))}` };
    }
    const clash = text !== undefined && text !== reward ? ` (reward.txt says ${text}, and reward.json stands)` : "";
    return { passed: reward === 1, evidence: `reward ${reward}${clash}` };
  });
}

/** A number; or an object's `reward`, else the lowest of its values. */
function rewardIn(file: FileData | undefined): number | undefined {
  try {
    const value = JSON.parse(textOf(file!));
    const numbers: unknown[] = typeof value === "object"
      ? "reward" in value ? [value.reward] : Object.values(value)
      : [value];
    return numbers.length > 0 && numbers.every(Number.isFinite) ? Math.min(...numbers as number[]) : undefined;
  } catch {
    return undefined;
  }
}
