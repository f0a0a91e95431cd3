import type { Message } from "../agent/messages.ts";
import type { Reply, Strategy } from "../agent/seams.ts";

/** What a strategy is given for one episode: its arm's settings, and the harness's services. */
export interface StrategyContext {
  /** Tokens that a request may have before the strategy acts. */
  readonly budget: number;
  /** Tokens to aim for when it does. */
  readonly shrinkTo: number;
  /** Latest steps to keep as they are, as far as they fit in `shrinkTo`. */
  readonly keepSteps: number;
  readonly summaryPrompt: string;
  /** Tokens in these messages. */
  tokens(messages: readonly Message[]): number;
  /** Tokens in a request for this view, tool definitions included. */
  size(view: readonly Message[]): number;
  /** Calls the arm's model, with the agent's tool list so that the cached prefix holds. The arm pays for it. */
  ask(messages: readonly Message[], signal: AbortSignal): Promise<Reply>;
  /** Records something for the report to count. */
  notice(kind: string, detail: string): void;
}

/** Called once for each episode, so a strategy can keep state in its closure. */
export type StrategyFactory = (context: StrategyContext) => Strategy;
