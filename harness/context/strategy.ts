import type { Message } from "../agent/messages.ts";
import type { Reply, Strategy, Tool } from "../agent/seams.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";

/** What a strategy, tool or hook is given for one episode. */
export interface ExtensionContext {
  /** The arm's `options`. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly workspace: Pick<Workspace, "list" | "read" | "write">;
  readonly sandboxes: Sandboxes;
  /** Calls the arm's model, and the arm pays. A strategy's call has the agent's tool list, so that the cached prefix holds. */
  ask(messages: readonly Message[], signal: AbortSignal): Promise<Reply>;
  /** Records something for the report to count. */
  notice(kind: string, detail: string): void;
  /** Runs `cleanUp` when the episode ends. */
  onEnd(cleanUp: () => unknown): void;
}

export interface StrategyContext extends ExtensionContext {
  /** Tokens that a request may have before the strategy acts. */
  readonly budget: number;
  /** Tokens to aim for when it does. */
  readonly shrinkTo: number;
  /** Latest steps to keep as they are, as far as they fit in `shrinkTo`. */
  readonly keepSteps: number;
  readonly summaryPrompt: string;
  /** Gives the agent one more tool. Call it before the first request. */
  addTool(tool: Tool): void;
  /** Tokens in these messages. */
  tokens(messages: readonly Message[]): number;
  /** Tokens in a request for this view, tool definitions included. */
  size(view: readonly Message[]): number;
}

/** Called once for each episode, so a strategy can keep state in its closure. */
export type StrategyFactory = (context: StrategyContext) => Strategy;
