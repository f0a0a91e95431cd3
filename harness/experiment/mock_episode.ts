import { join } from "node:path";
import type { Model } from "../agent/seams.ts";
import type { Attempt } from "../authoring/attempt.ts";
import { connect } from "../models/connect.ts";
import { endpointOf, type ModelId, type ModelSetup } from "../models/endpoint.ts";
import { type ForwardedRequest, forwardingModel } from "../models/forward.ts";
import { agentMockHandler, type AgentMockOptions } from "../models/mock/agent_server.ts";
import { PrefixCache } from "../models/mock/cache.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import { mockHandler } from "../models/mock/server.ts";
import type { RunContext } from "../runners/run_context.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { Recorder } from "../trajectory/recorder.ts";
import { type Arm, plainArm } from "./arms.ts";
import { type EpisodeResult, runEpisode, sharedSetupOf } from "./episode.ts";
import type { Plan } from "./plan.ts";

export interface MockEpisodeOptions {
  readonly context: RunContext;
  /** Default: `full`. */
  readonly arm?: Arm;
  /** Default: the task's own. */
  readonly playbook?: Playbook;
  /** The plan that the arm is from. The mock stands in for each of its models, at that model's prices. */
  readonly plan?: Plan;
  /** Sees each request of an external agent. */
  onForward?(request: ForwardedRequest): void;
}

/** Runs one episode with the mock, through the real loop, tools and verifier, and stores nothing. */
export async function runWithMock(task: Task, options: MockEpisodeOptions): Promise<EpisodeResult> {
  const { context, plan, arm = plainArm(), playbook = task.playbook } = options;
  const mock = endpointOf({}, () => undefined);
  const caches = new Map<ModelId, PrefixCache>();
  const connectMock = ({ model, thinking }: ModelSetup, forwarding?: AgentMockOptions): Model => {
    if (forwarding) {
      const forward = forwardingModel(mock, {
        handler: agentMockHandler([playbook], { ...forwarding, seed: 0, ruleLoss: 0 }),
      });
      return (request) => {
        options.onForward?.(request as ForwardedRequest);
        return forward(request);
      };
    }
    const cache = caches.get(model) ?? new PrefixCache();
    caches.set(model, cache);
    return connect(mock, { thinking }, { handler: mockHandler([playbook], { seed: 0, ruleLoss: 0, cache }) });
  };
  const recorder = new Recorder({ defaultModel: arm.model });
  recorder.add({ type: "models", models: plan?.models ?? {} });
  const workspace = new Workspace(join(context.folder, crypto.randomUUID()), task.workspace);
  try {
    return await runEpisode({
      ...plan ? sharedSetupOf(plan) : { judge: arm, window: null, probes: false },
      task,
      arm,
      nonce: "0".repeat(16),
      connect: connectMock,
      recorder,
      workspace,
      context: { ...context, wiki: "offline" },
    });
  } finally {
    workspace.remove();
  }
}

/** What the audit and the self-test need from this layer. */
export function attemptIn(context: RunContext): Attempt {
  return (task, { playbook, withheld }) =>
    runWithMock(task, { context, playbook, arm: plainArm({ rules: withheld ? "withheld" : "given" }) });
}
