import { join } from "node:path";
import type { Attempt } from "../grading/attempt.ts";
import { connect } from "../models/connect.ts";
import { endpointOf } from "../models/endpoint.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import { mockHandler } from "../models/mock/server.ts";
import type { RunContext } from "../runners/run_context.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { type Arm, armsOf } from "./arms.ts";
import { type EpisodeResult, type EpisodeSetup, runEpisode } from "./episode.ts";

export interface MockEpisodeOptions {
  readonly context: RunContext;
  /** Default: `full`. */
  readonly arm?: Arm;
  /** Default: the task's own. */
  readonly playbook?: Playbook;
  readonly window?: number | null;
  readonly probes?: boolean;
  readonly lead?: EpisodeSetup["lead"];
}

/** Runs one episode with the mock, through the real loop, tools and verifier, and stores nothing. */
export async function runWithMock(task: Task, options: MockEpisodeOptions): Promise<EpisodeResult> {
  const { context, arm = armsOf({ strategies: ["full"] })[0]!, playbook = task.playbook } = options;
  const handler = mockHandler([playbook], { seed: 0, ruleLoss: 0 });
  const model = connect(endpointOf({}, () => undefined), { thinking: arm.thinking }, { handler });
  const workspace = new Workspace(join(context.folder, crypto.randomUUID()), task.workspace);
  try {
    const { window = null, probes = false, lead } = options;
    return await runEpisode({
      ...context,
      wiki: "offline",
      task,
      arm,
      nonce: "0".repeat(16),
      connect: () => model,
      workspace,
      window,
      probes,
      lead,
    });
  } finally {
    workspace.remove();
  }
}

/** What the audit and the self-test need from this layer. */
export function attemptIn(context: RunContext): Attempt {
  return (task, { playbook, withheld }) =>
    runWithMock(task, {
      context,
      playbook,
      arm: armsOf({ strategies: ["full"], rules: withheld ? "withheld" : "given" })[0]!,
    });
}
