import { join } from "node:path";
import type { Attempt } from "../grading/audit.ts";
import { connect } from "../models/connect.ts";
import { endpointOf } from "../models/endpoint.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import { mockHandler } from "../models/mock/server.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { type Arm, armsOf } from "./arms.ts";
import { type EpisodeResult, type EpisodeSetup, runEpisode } from "./episode.ts";
import type { Stage } from "./stage.ts";

export interface Rehearsal {
  readonly stage: Stage;
  /** Default: `full`. */
  readonly arm?: Arm;
  /** Default: the task's own. */
  readonly playbook?: Playbook;
  readonly window?: number | null;
  readonly probes?: boolean;
  readonly lead?: EpisodeSetup["lead"];
}

/** Runs one episode with the mock, through the real loop, tools and verifier, and stores nothing. */
export async function rehearse(task: Task, options: Rehearsal): Promise<EpisodeResult> {
  const { stage, arm = armsOf({ strategies: ["full"] })[0]!, playbook = task.playbook } = options;
  const handler = mockHandler([playbook], { seed: 0, ruleLoss: 0 });
  const model = connect(endpointOf({}, () => undefined), { thinking: arm.thinking }, { handler });
  const workspace = new Workspace(join(stage.folder, crypto.randomUUID()), task.workspace);
  try {
    const { window = null, probes = false, lead } = options;
    return await runEpisode({
      ...stage,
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
export function attemptOn(stage: Stage): Attempt {
  return (task, { playbook, withheld }) =>
    rehearse(task, {
      stage,
      playbook,
      arm: armsOf({ strategies: ["full"], rules: withheld ? "withheld" : "given" })[0]!,
    });
}
