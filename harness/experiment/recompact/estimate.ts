/** What `recompact` will cost, from a run in which a stand-in answers every request. */
import type { Model } from "../../agent/seams.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { type Charge, chargesOf, type Spending, totalOf } from "../../analysis/cost.ts";
import { priceListOf } from "../../models/endpoint.ts";
import { NO_REPLY } from "../../runners/metering.ts";
import type { RunContext } from "../../runners/run_context.ts";
import { Workspace } from "../../sandbox/workspace.ts";
import type { Task } from "../../task/task.ts";
import { Recorder } from "../../trajectory/recorder.ts";
import { type Play, sharedSetupOf } from "../episode.ts";
import type { Plan } from "../plan.ts";
import { episodesOf } from "../scheduler.ts";

export interface CaseEstimate extends Spending {
  readonly version: 1;
  readonly calls: number;
  /** For each call. */
  readonly assumed_output_tokens: number;
}

const OUTPUT_TOKENS = 1000;

/** No cache is assumed, since each arm has a prefix of its own. */
export async function estimateCases(
  plan: Plan,
  { tasks, context, play }: { tasks: readonly Task[]; context: RunContext; play: Play },
): Promise<CaseEstimate> {
  const charges: Charge[] = [];
  let calls = 0;
  const standIn: Model = ({ messages, tools }) => {
    calls++;
    const prompt = estimateTokens([...tools, ...messages]);
    const message = {
      ...NO_REPLY.message,
      content: "Some work was done. ".repeat(Math.min(OUTPUT_TOKENS, prompt / 20) / 5 + 1),
    };
    const usage = { ...NO_REPLY.usage, prompt, output: OUTPUT_TOKENS };
    return Promise.resolve({ ...NO_REPLY, message, usage, cutOff: false });
  };
  for (const key of episodesOf(plan)) {
    const task = tasks.find(({ name }) => name === key.task)!;
    const arm = plan.arms.find(({ name }) => name === key.arm)!;
    const recorder = new Recorder({ defaultModel: arm.model });
    recorder.add({ type: "models", models: priceListOf(plan.models) });
    const workspace = new Workspace(`${context.folder}/estimate`, task.workspace);
    const setup = { ...sharedSetupOf(plan), task, arm, nonce: "", recorder, workspace, context };
    charges.push(...chargesOf((await play({ ...setup, connect: () => standIn })).trajectory));
    workspace.remove();
    workspace.close();
    context.signal.throwIfAborted();
  }
  return { version: 1, calls, assumed_output_tokens: OUTPUT_TOKENS, ...totalOf(charges, plan.models) };
}
