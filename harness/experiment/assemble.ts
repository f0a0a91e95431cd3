import type { Emit } from "../agent/events.ts";
import { wellFormedAnswers } from "../agent/format.ts";
import type { Agent } from "../agent/loop.ts";
import type { Message } from "../agent/messages.ts";
import type { Hook, Model, Strategy, Tool } from "../agent/seams.ts";
import { STRATEGIES } from "../context/mod.ts";
import { TokenCounter } from "../context/tokens.ts";
import type { Arm } from "./arms.ts";
import { metered, untruncated, windowed } from "./metering.ts";

export interface Parts {
  readonly model: Model;
  readonly tools: readonly Tool[];
  readonly hooks: readonly Hook[];
  readonly emit: Emit;
  readonly window: number | null;
}

/** Builds the agent that an arm describes. `aside` is its model for questions outside the conversation. */
export function assemble(arm: Arm, parts: Parts): { agent: Agent; aside: Model } {
  const { tools, emit, window } = parts;
  const hooks = [wellFormedAnswers(tools), ...parts.hooks];
  const counter = new TokenCounter();
  const aside = untruncated(metered(parts.model, { counter, emit }));
  const model = window ? windowed(aside, { counter, window }) : aside;
  const budget = arm.context_budget ?? Infinity;
  const size = (view: readonly Message[]): number => counter.count([...tools, ...view]);
  const notice = (kind: string, detail: string): void => emit({ type: "notice", kind, detail });

  const decide = STRATEGIES[arm.strategy]!({
    budget,
    shrinkTo: arm.shrink_to ?? Infinity,
    keepSteps: arm.keep_steps,
    summaryPrompt: arm.summary_prompt,
    tokens: (messages) => counter.count(messages),
    size,
    ask: (messages, signal) => model({ purpose: "summary", messages, tools, signal }),
    notice,
  });
  const strategy: Strategy = async (conversation, signal) => {
    const rewrite = await decide(conversation, signal);
    const tokens = size(rewrite?.view ?? conversation.view);
    if (tokens > budget) notice("over_budget", `${tokens} tokens`);
    return rewrite;
  };
  return { agent: { model, strategy, tools, hooks, emit, maxSteps: arm.max_steps }, aside };
}
