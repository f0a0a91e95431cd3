import type { Emit } from "../agent/events.ts";
import { wellFormedAnswers } from "../agent/format.ts";
import type { Agent } from "../agent/loop.ts";
import type { Message } from "../agent/messages.ts";
import { reacting, readableReact } from "../agent/react.ts";
import { type Hook, type Model, type Reply, type Strategy, type Tool, TurnStopped } from "../agent/seams.ts";
import { estimateTokens, TokenCounter } from "../agent/tokens.ts";
import type { Extensions } from "../context/extensions.ts";
import type { ExtensionContext } from "../context/strategy.ts";
import type { Arm } from "../experiment/arms.ts";
import { serversOfArm } from "../experiment/needs.ts";
import { isDiskFull, messageOf } from "../input/errors.ts";
import { withServers } from "../mcp/mod.ts";
import type { McpServer } from "../mcp/server.ts";
import { rejectTruncatedPrompts } from "../models/truncation.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { withInjectedError } from "../variants/inject_error.ts";
import { VARIANTS } from "../variants/mod.ts";
import type { Graph } from "../variants/variant.ts";
import { metered, stopOnRefusal, windowed, withNonce } from "./metering.ts";

export interface Parts extends Pick<ExtensionContext, "sandboxes"> {
  readonly workspace: Workspace;
  readonly model: Model;
  readonly tools: readonly Tool[];
  /** Run after the arm's own. */
  readonly hooks: readonly Hook[];
  readonly emit: Emit;
  readonly window: number | null;
  readonly extensions: Extensions;
  readonly signal: AbortSignal;
  readonly nonce?: string;
  readonly servers?: readonly McpServer[] | undefined;
  readonly graph?: Graph | undefined;
  readonly user?: () => string;
  /** Wraps each tool, last of all. */
  readonly watch?: (tool: Tool) => Tool;
}

export interface Assembly {
  readonly agent: Agent;
  /** Asks its model a probe's question, outside the conversation. */
  aside(messages: readonly Message[]): Promise<Reply>;
  /** Stops its servers and plugins. Only the first call does anything. */
  end(): Promise<unknown>;
}

/** Builds the agent that an arm describes. */
export async function assemble(arm: Arm, parts: Parts): Promise<Assembly> {
  const { emit, window, extensions, workspace, sandboxes, signal, graph, user = () => "" } = parts;
  const counter = new TokenCounter();
  const unlimited = stopOnRefusal(rejectTruncatedPrompts(metered(parts.model, { counter, emit })));
  const plain = window ? windowed(unlimited, { counter, window }) : unlimited;
  const [model, aside] = [plain, unlimited].map((model) =>
    arm.protocol === "react" ? reacting(model, { examples: arm.react_examples ?? 1 }) : model
  ) as [Model, Model];
  const cleanUps: (() => unknown)[] = [];
  const end = (): Promise<unknown> => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
  const context: ExtensionContext = {
    ...{ workspace, sandboxes, options: arm.options ?? {} },
    ask: (messages, signal) => plain({ purpose: "extension", messages, tools: [], signal }),
    notice: (kind, detail) => emit({ type: "notice", kind, detail }),
    onEnd: (cleanUp) => void cleanUps.push(cleanUp),
  };

  try {
    const own = [...parts.tools, ...(arm.tools ?? []).map((name) => extensions.tools[name]!(context))];
    // An arm's server takes the place of the task's of the same name.
    const named = [...parts.servers ?? [], ...serversOfArm(arm, sandboxes.options)].map((server) =>
      [server.name, server] as const
    );
    const servers = [...new Map(named).values()];
    let tools = await withServers(own, servers, { ...context, workspace, signal });
    if (arm.inject_error) {
      tools = withInjectedError(tools, arm.inject_error, (name) => context.notice("injected_error", name));
    }
    if (parts.watch) tools = tools.map(parts.watch);
    const offers = offerLog(tools, emit);
    const strategy = strategyOf(arm, { context, model, tools, offered: offers.latest, counter, extensions });

    const side = withNonce(plain, parts.nonce);
    const hooks = [arm.protocol === "react" ? readableReact() : wellFormedAnswers(tools)];
    for (const [name, variant] of Object.entries(VARIANTS)) {
      if (!arm.variants?.[name]) continue;
      const notice = (detail: string, outcome?: string): void =>
        context.notice(outcome ? `${name}_${outcome}` : name, detail);
      const own = { tools, graph, user, notice, onEnd: context.onEnd };
      hooks.push(
        await variant.create(arm.variants[name], { ...own, model: (request) => side({ ...request, purpose: name }) }),
      );
    }
    hooks.push(
      ...(arm.hooks ?? []).map((name) => extensions.hooks[name]!(context)),
      ...parts.hooks,
      offers,
    );
    return {
      agent: { model, strategy, tools, hooks, emit, maxSteps: arm.max_steps },
      aside: (messages) => aside({ purpose: "probe", messages, tools: offers.latest(), signal }),
      end,
    };
  } catch (error) {
    await end();
    throw error;
  }
}

/** Any tool that the strategy brings is added to `tools`. */
function strategyOf(
  arm: Arm,
  { context, model, tools, offered, counter, extensions }: {
    offered(): readonly Tool[];
    context: ExtensionContext;
    model: Model;
    tools: Tool[];
    counter: TokenCounter;
    extensions: Extensions;
  },
): Strategy {
  const budget = arm.context_budget ?? Infinity;
  const size = (view: readonly Message[]): number => counter.count([...offered(), ...view]);
  const decide = extensions.strategies[arm.strategy]!({
    ...context,
    budget,
    shrinkTo: arm.shrink_to ?? Infinity,
    keepSteps: arm.keep_steps,
    summaryPrompt: arm.summary_prompt,
    addTool: (tool) => void tools.push(tool),
    tokens: (messages) => counter.count(messages),
    size,
    ask: (messages, signal) => model({ purpose: "summary", messages, tools: offered(), signal }),
  });
  return async (conversation, signal) => {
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
}

/** Emits each change of the tools on offer. */
function offerLog(all: readonly Tool[], emit: Emit): Hook & { latest(): readonly Tool[] } {
  let last = all;
  return {
    latest: () => last,
    beforeRequest(offer) {
      const { tools } = offer;
      if (tools.length !== last.length || tools.some((tool, index) => tool !== last[index])) {
        emit({
          type: "offer",
          tools: tools.map(({ name }) => name),
          freed: estimateTokens(all) - estimateTokens(tools),
        });
      }
      last = tools;
      return offer;
    },
  };
}
