/** Builds the agent that an arm describes. */
import type { Emit } from "../agent/events.ts";
import { wellFormedAnswers } from "../agent/format.ts";
import type { Agent } from "../agent/loop.ts";
import type { Message } from "../agent/messages.ts";
import { reacting, readableReact } from "../agent/react.ts";
import { type Hook, type Model, type Reply, type Strategy, type Tool, TurnStopped } from "../agent/seams.ts";
import { TokenCounter } from "../agent/tokens.ts";
import type { Extensions } from "../context/extensions.ts";
import type { ExtensionContext } from "../context/strategy.ts";
import { isDiskFull, messageOf } from "../input/errors.ts";
import { withServers } from "../mcp/mod.ts";
import type { McpServer } from "../mcp/server.ts";
import type { ModelSetup } from "../models/endpoint.ts";
import { rejectTruncatedPrompts } from "../models/truncation.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { RunnerEvent } from "../trajectory/events.ts";
import { withInjectedError } from "../variants/inject_error.ts";
import { VARIANTS } from "../variants/mod.ts";
import type { Graph } from "../variants/variant.ts";
import type { LoopSettings } from "./loop_settings.ts";
import { metered, stopOnRefusal, withNonce, withoutSignedFields, withWindow } from "./metering.ts";
import type { RunContext } from "./run_context.ts";
import { offerLog, RunLog } from "./tool_log.ts";
import { serversOfArm } from "./toolbox.ts";

export interface AgentParts extends Pick<RunContext, "sandboxes" | "extensions" | "signal"> {
  readonly workspace: Workspace;
  /** Gives the arm's model, and its summary model. */
  readonly connect: (setup: ModelSetup) => Model;
  readonly tools: readonly Tool[];
  /** Run after the arm's own. */
  readonly hooks: readonly Hook[];
  readonly emit: (event: RunnerEvent) => void;
  readonly window: number | null;
  readonly nonce?: string;
  /** By which the strategy measures a view. */
  readonly counter?: TokenCounter;
  readonly servers?: readonly McpServer[] | undefined;
  readonly graph?: Graph | undefined;
  /** Who is speaking now. */
  readonly user?: () => string;
}

export interface AssembledAgent {
  readonly agent: Agent;
  /** Asks its model a probe's question, outside the conversation. */
  ask(messages: readonly Message[]): Promise<Reply>;
  close(): Promise<void>;
}

export async function assembleAgent(arm: LoopSettings, parts: AgentParts): Promise<AssembledAgent> {
  const { emit, extensions, workspace, sandboxes, signal } = parts;
  const { counter = new TokenCounter() } = parts;
  const models = modelsFor(arm, { ...parts, counter });
  const cleanUps: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
  };
  const context: ExtensionContext = {
    workspace,
    sandboxes,
    options: arm.options ?? {},
    ask: (messages, signal) => models.side({ purpose: "extension", messages, tools: [], signal }),
    notice: (kind, detail) => emit({ type: "notice", kind, detail }),
    onEnd: (cleanUp) => void cleanUps.push(cleanUp),
  };

  try {
    const runs = new RunLog();
    const tools = (await toolsOf(arm, { parts, context })).map((tool) => runs.watch(tool));
    const offers = offerLog(tools, emit);
    const strategy = strategyOf(arm, {
      context,
      model: models.summary,
      tools,
      offered: offers.latest,
      counter,
      extensions,
    });
    const hooks = [
      arm.protocol === "react" ? readableReact() : wellFormedAnswers(tools),
      ...await variantHooks(arm, { parts, context, tools, model: withNonce(models.side, parts.nonce) }),
      ...(arm.hooks ?? []).map((name) => extensions.hooks[name]!(context)),
      ...parts.hooks,
      offers,
    ];
    const emitMarked: Emit = (event) => emit(runs.mark(event));
    return {
      agent: { model: models.agent, strategy, tools, hooks, emit: emitMarked, maxSteps: arm.max_steps },
      ask: (messages) => models.probe({ purpose: "probe", messages, tools: offers.latest(), signal }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The model for each role. A probe has no window, and a side call has no tools to put into text. */
function modelsFor(
  arm: LoopSettings,
  { connect, emit, window, counter }: AgentParts & { counter: TokenCounter },
): Record<"agent" | "summary" | "side" | "probe", Model> {
  const recorded = (setup: ModelSetup): Model =>
    stopOnRefusal(rejectTruncatedPrompts(metered(connect(setup), { id: setup.model, counter, emit })));
  const limited = (model: Model): Model => window ? withWindow(model, { counter, window }) : model;
  const inProtocol = (model: Model): Model =>
    arm.protocol === "react" ? reacting(model, { examples: arm.react_examples! }) : model;

  const own = recorded(arm);
  const agent = inProtocol(limited(own));
  const other = arm.summary_model && limited(recorded(arm.summary_model));
  const isSameModel = arm.summary_model?.model === arm.model;
  const summary = other ? inProtocol(isSameModel ? other : withoutSignedFields(other)) : agent;
  return { agent, summary, side: limited(own), probe: inProtocol(own) };
}

async function toolsOf(
  arm: LoopSettings,
  { parts, context }: { parts: AgentParts; context: ExtensionContext },
): Promise<Tool[]> {
  const { extensions, sandboxes, workspace, signal } = parts;
  const own = [...parts.tools, ...(arm.tools ?? []).map((name) => extensions.tools[name]!(context))];
  // An arm's server takes the place of the task's of the same name.
  const named = [...parts.servers ?? [], ...serversOfArm(arm, sandboxes.options)];
  const servers = new Map(named.map((server) => [server.name, server]));
  const tools = await withServers(own, [...servers.values()], { ...context, workspace, signal });
  if (!arm.inject_error) return tools;
  return withInjectedError(tools, arm.inject_error, (name) => context.notice("injected_error", name));
}

async function variantHooks(
  arm: LoopSettings,
  { parts, context, tools, model }: { parts: AgentParts; context: ExtensionContext; tools: Tool[]; model: Model },
): Promise<Hook[]> {
  const hooks: Hook[] = [];
  for (const [name, variant] of Object.entries(VARIANTS)) {
    if (!arm.variants?.[name]) continue;
    hooks.push(
      await variant.create(arm.variants[name], {
        tools,
        graph: parts.graph,
        user: parts.user ?? (() => ""),
        model: (request) => model({ ...request, purpose: name }),
        notice: (detail, outcome) => context.notice(outcome ? `${name}_${outcome}` : name, detail),
        onEnd: context.onEnd,
      }),
    );
  }
  return hooks;
}

/** Any tool that the strategy brings is added to `tools`. */
function strategyOf(
  arm: LoopSettings,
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
