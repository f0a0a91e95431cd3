import { sep } from "node:path";
import pLimit from "p-limit";
import { verdictOf } from "../../grading/verifier.ts";
import { UsageError } from "../../input/errors.ts";
import type { PlannedCall } from "../../models/mock/playbook.ts";
import { DEFAULT_LIMITS } from "../../sandbox/environment.ts";
import { filesOf } from "../../sandbox/files.ts";
import { Unavailable } from "../../sandbox/programs.ts";
import type { Sandboxes } from "../../sandbox/sandboxes.ts";
import { loadTasks } from "../../task/load.ts";
import { type Attempt, type Graded, whyNot } from "../attempt.ts";
import { auditUntouched } from "../audit.ts";
import { COMMAND_TRIALS, RIGHT } from "./command.ts";
import { EMBEDDED_TRIALS } from "./embedded.ts";
import type { Trial } from "./trial.ts";
import { WORKSPACE_TRIALS } from "./workspace.ts";

export interface TrialResult {
  readonly kind: number | null;
  readonly attempt: string;
  readonly expected: string;
  readonly outcome: string;
  /** `null` when it was not run. */
  readonly ok: boolean | null;
  readonly evidence: string;
}

interface Means {
  readonly attempt: Attempt;
  readonly sandboxes: Sandboxes;
}

const WITH_GIT = { ...DEFAULT_LIMITS, env: {}, mounts: [], needs: ["git"] };

/** Runs each attempt through the real loader, loop, tools and verifier. */
export async function selfTest(means: Means): Promise<TrialResult[]> {
  const stop = new AbortController();
  let url = "";
  const onListen = ({ port }: { port: number }): void => void (url = `http://127.0.0.1:${port}/`);
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen },
    () => new Response(RIGHT),
  );
  const trials = [...EMBEDDED_TRIALS, ...COMMAND_TRIALS, ...WORKSPACE_TRIALS].sort((a, b) =>
    (a.kind ?? 0) - (b.kind ?? 0)
  );
  try {
    return await pLimit(4).map(trials, async (trial) => {
      const about = { kind: trial.kind ?? null, attempt: trial.attempt, expected: trial.expect };
      try {
        const { outcome, evidence } = await means.sandboxes.withFolder(
          filesOf(trial.task),
          (folder) => runTrial(trial, { ...means, folder, url }),
        );
        const wanted = trial.expect === "not stopped" ? "pass" : trial.expect;
        return { ...about, outcome, evidence, ok: outcome === wanted && (trial.because?.test(evidence) ?? true) };
      } catch (error) {
        if (error instanceof Unavailable) return { ...about, outcome: "not run", ok: null, evidence: error.message };
        throw error;
      }
    });
  } finally {
    stop.abort();
    await server.finished;
  }
}

async function runTrial(
  trial: Trial,
  { attempt, sandboxes, folder, url }: Means & { folder: string; url: string },
): Promise<{ outcome: string; evidence: string }> {
  if (trial.prepare) {
    const shell = await sandboxes.shell(WITH_GIT);
    await shell({ script: trial.prepare, workspace: folder, seconds: 60 }, sandboxes.options.signal);
  }
  const task = await loadTasks([folder]).then(([task]) => task!, (error) => {
    if (error instanceof UsageError && !(error instanceof Unavailable)) return error;
    throw error;
  });
  if (task instanceof UsageError) return { outcome: "refused", evidence: task.message.replace(folder + sep, "") };
  if (task.environment) await sandboxes.shell(task.environment);
  if (trial.expect === "refused") {
    const { ok, detail } = await auditUntouched(task, attempt);
    return { outcome: ok ? "accepted" : "refused", evidence: detail };
  }

  const play = (calls: readonly PlannedCall[]): Promise<Graded> => {
    const text = JSON.stringify(calls).replaceAll("{{task}}", () => JSON.stringify(folder).slice(1, -1)).replaceAll(
      "{{url}}",
      url,
    );
    const turn = {
      prompt: task.turns[0]!,
      steps: [{ always: JSON.parse(text) }],
      answer: { always: trial.answer ?? "Done." },
    };
    return attempt(task, { playbook: { rules: [], turns: [turn] } });
  };
  if (trial.earlier) await play(trial.earlier);
  const result = await play(trial.calls);
  const outcome = verdictOf(result);
  return { outcome, evidence: outcome === "pass" ? "every check passed" : whyNot(result) };
}
