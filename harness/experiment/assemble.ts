import type { Emit } from "../agent/events.ts";
import { wellFormedAnswers } from "../agent/format.ts";
import type { Agent } from "../agent/loop.ts";
import type { Message } from "../agent/messages.ts";
import { type Hook, type Model, type Strategy, type Tool, TurnStopped } from "../agent/seams.ts";
import type { Extensions } from "../context/extensions.ts";
import type { ExtensionContext } from "../context/strategy.ts";
import { TokenCounter } from "../context/tokens.ts";
import { isDiskFull, messageOf } from "../input/errors.ts";
import type { Arm } from "./arms.ts";
import { metered, untruncated, windowed } from "./metering.ts";

export interface Parts extends Pick<ExtensionContext, "workspace" | "sandboxes"> {
  readonly model: Model;
  readonly tools: readonly Tool[];
  /** Run after the arm's own. */
  readonly hooks: readonly Hook[];
  readonly emit: Emit;
  readonly window: number | null;
  readonly extensions: Extensions;
}

/** Builds the agent that an arm describes. `aside` is its model for questions outside the conversation. Call `end` last. */
export function assemble(arm: Arm, parts: Parts): { agent: Agent; aside: Model; end(): Promise<unknown> } {
  const { emit, window, extensions, workspace, sandboxes } = parts;
  const counter = new TokenCounter();
  const aside = untruncated(metered(parts.model, { counter, emit }));
  const model = window ? windowed(aside, { counter, window }) : aside;
  const cleanUps: (() => unknown)[] = [];
  const context: ExtensionContext = {
    ...{ workspace, sandboxes, options: arm.options ?? {} },
    ask: (messages, signal) => model({ purpose: "extension", messages, tools: [], signal }),
    notice: (kind, detail) => emit({ type: "notice", kind, detail }),
    onEnd: (cleanUp) => void cleanUps.push(cleanUp),
  };
  const tools = [...parts.tools, ...(arm.tools ?? []).map((name) => extensions.tools[name]!(context))];
  const hooks = [
    wellFormedAnswers(tools),
    ...(arm.hooks ?? []).map((name) => extensions.hooks[name]!(context)),
    ...parts.hooks,
  ];

  const budget = arm.context_budget ?? Infinity;
  const size = (view: readonly Message[]): number => counter.count([...tools, ...view]);
  const decide = extensions.strategies[arm.strategy]!({
    ...context,
    budget,
    shrinkTo: arm.shrink_to ?? Infinity,
    keepSteps: arm.keep_steps,
    summaryPrompt: arm.summary_prompt,
    tokens: (messages) => counter.count(messages),
    size,
    ask: (messages, signal) => model({ purpose: "summary", messages, tools, signal }),
  });
  const strategy: Strategy = async (conversation, signal) => {
    try {
      const rewrite = await decide(conversation, signal);
      const tokens = size(rewrite?.view ?? conversation.view);
      if (tokens > budget) context.notice("over_budget", `${tokens} tokens`);
      return rewrite;
    } catch (error) {
      // A strategy's own fault is a failure of its arm. Calling it an error would give it another try.
      throw error instanceof TurnStopped || isDiskFull(error)
        ? error
        : new TurnStopped("strategy_error", messageOf(error));
    }
  };
  const end = (): Promise<unknown> => Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  return { agent: { model, strategy, tools, hooks, emit, maxSteps: arm.max_steps }, aside, end };
}
