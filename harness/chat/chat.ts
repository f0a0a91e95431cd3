import type { AgentEvent, TurnEnd } from "../agent/events.ts";
import { append, runTurn } from "../agent/loop.ts";
import type { Arm } from "../experiment/arms.ts";
import type { Provider } from "../models/provider.ts";
import { assemble } from "../runners/assemble.ts";
import { failedCall } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import type { Environment } from "../sandbox/environment.ts";
import { codeTool, fileTools } from "../tools/mod.ts";
import { approvalHook, type Approve } from "./approval.ts";
import type { Log } from "./conversations.ts";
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
  readonly onEvent: (event: AgentEvent) => void;
}

export interface Chat {
  /** Aborting `signal` stops the turn, and keeps the conversation. */
  say(text: string, signal: AbortSignal): Promise<TurnEnd>;
  /** Takes back the file changes of the last turn that has any. Returns what to tell the user. */
  undo(): Promise<string[]>;
  close(): Promise<unknown>;
}

/** The experiments' loop, on the user's folder and a stored conversation. */
export async function chatIn(log: Log, setup: ChatSetup): Promise<Chat> {
  const { arm, provider, context: { sandboxes, extensions, signal }, mirror, environment, window } = setup;
  const emit = (event: AgentEvent): void => {
    if (event.type !== "delta") log.write(event);
    setup.onEvent(event);
  };
  const notice = (kind: string, detail: string): void => emit({ type: "notice", kind, detail });
  const fileLog = new FileLog(log);
  const workspace = mirror.copy;
  const { agent, end } = await assemble(arm, {
    ...{ emit, window, workspace, sandboxes, extensions, signal },
    model: provider.model(arm, {
      onRetry: (detail) => emit({ type: "notice", kind: "retry", detail }),
      onFailedTry: (failed) => emit(failedCall(failed)),
    }),
    tools: [
      ...fileTools(workspace),
      codeTool(workspace, { sandboxes, environment }),
    ],
    hooks: [approvalHook(mirror, { approve: setup.approve, fileLog, notice })],
  });
  const conversation = withOwnPrompt(log.conversation());
  return {
    async say(content, signal) {
      await mirror.pull();
      if (environment) await mirror.refreshMounts();
      if (conversation.history.length === 0) {
        fileLog.markSeen(mirror.real.entries);
        // No nonce here: sharing the cache with other conversations is the point.
        append(conversation, { role: "system", content: systemPromptFor(arm, { mirror, notice }) }, emit);
      }
      append(conversation, { role: "user", content }, emit);
      return await runTurn(agent, conversation, signal);
    },
    async undo() {
      const { restored, report } = await undoLastTurn(mirror, fileLog);
      const content = `The user took back your changes to: ${restored.slice(0, 50).join(", ")}.`;
      if (restored.length > 0) append(conversation, { role: "user", kind: "note", content }, emit);
      return report;
    },
    close: () => end().finally(() => log.close()),
  };
}
