import { isDeepStrictEqual } from "node:util";
import type { TurnEnd } from "../agent/events.ts";
import type { Message } from "../agent/messages.ts";
import type { Conversation } from "../agent/seams.ts";
import type { Arm } from "../experiment/arms.ts";
import { priceListOf } from "../models/endpoint.ts";
import type { ModelUse, Provider } from "../models/provider.ts";
import { loopRunner } from "../runners/loop_runner.ts";
import { failedCall } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import { driveTurns } from "../runners/runner.ts";
import type { Environment } from "../sandbox/environment.ts";
import { codeTool, fileTools } from "../tools/mod.ts";
import type { RunnerEvent } from "../trajectory/events.ts";
import { Recorder } from "../trajectory/recorder.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { approvalHook, type Approve } from "./approval.ts";
import type { ConversationLog } from "./conversations.ts";
import { FileLog } from "./file_log.ts";
import type { Mirror } from "./mirror.ts";
import { systemPromptFor, withOwnPrompt } from "./system_prompt.ts";
import { undoLastTurn } from "./undo.ts";

export interface ChatSetup {
  readonly arm: Arm;
  readonly provider: Provider;
  readonly context: RunContext;
  readonly mirror: Mirror;
  /** Without one, the agent can run only JavaScript, in the embedded sandbox. */
  readonly environment: Environment | undefined;
  readonly window: number | null;
  readonly approve: Approve;
  readonly onEvent: (event: RunnerEvent) => void;
}

export interface Chat {
  /** The whole conversation, with the calls of earlier commands. */
  readonly trajectory: Trajectory;
  /** Aborting `signal` stops the turn, and keeps the conversation. */
  say(text: string, signal: AbortSignal): Promise<TurnEnd>;
  /** Takes back the file changes of the last turn that has any. Returns what to tell the user. */
  undo(): Promise<string[]>;
  close(): Promise<unknown>;
}

/** The experiments' loop, on the user's folder and a stored conversation. */
export async function chatIn(log: ConversationLog, setup: ChatSetup): Promise<Chat> {
  const { arm, provider, context, mirror, environment, window } = setup;
  const recorder = new Recorder({ defaultModel: arm.model });
  for (const event of log.events) recorder.add(event);
  const emit = (event: RunnerEvent): void => {
    recorder.add(event);
    if (event.type !== "delta") log.write(event);
    setup.onEvent(event);
  };
  for (const message of missingResults(recorder.conversation())) emit({ type: "message", message });

  const notice = (kind: string, detail: string): void => emit({ type: "notice", kind, detail });
  const use: ModelUse = {
    onRetry: (detail) => notice("retry", detail),
    onFailedTry: (failed) => emit(failedCall(failed)),
  };
  const fileLog = new FileLog(log);
  const workspace = mirror.copy;
  const runner = await loopRunner(arm, {
    ...context,
    emit,
    window,
    workspace,
    connect: (setup) => provider.model(setup, use),
    tools: [...fileTools(workspace), codeTool(workspace, { sandboxes: context.sandboxes, environment })],
    hooks: [approvalHook(mirror, { approve: setup.approve, fileLog, notice })],
    conversation: withOwnPrompt(recorder.conversation()),
  });
  return {
    trajectory: recorder.trajectory,
    async say(text, signal) {
      const models = priceListOf(provider.models);
      const isKnown = Object.keys(models).every((id) => isDeepStrictEqual(models[id], recorder.trajectory.models[id]));
      if (!isKnown) emit({ type: "models", models });
      await mirror.pull();
      if (environment) await mirror.refreshMounts();
      if (!runner.isOpen()) fileLog.markSeen(mirror.real.entries);
      // No nonce here: sharing the cache with other conversations is the point.
      const system = runner.isOpen() ? undefined : { text: systemPromptFor(arm, { mirror, notice }) };
      return await driveTurns(runner, [{ system, prompt: { text } }], { signal });
    },
    async undo() {
      const { restored, report } = await undoLastTurn(mirror, fileLog);
      if (restored.length > 0) runner.note(`The user took back your changes to: ${restored.slice(0, 50).join(", ")}.`);
      return report;
    },
    close: () => runner.close().finally(() => log.close()),
  };
}

/** Results for the calls that a crash left unanswered. */
function missingResults({ history }: Conversation): Message[] {
  const last = history.findLastIndex(({ role }) => role !== "tool");
  const reply = history[last];
  const unanswered = reply?.role === "assistant" ? reply.calls.slice(history.length - last - 1) : [];
  return unanswered.map(({ id }) => ({
    role: "tool",
    callId: id,
    ok: false,
    content: "Interrupted before it finished.",
  }));
}
