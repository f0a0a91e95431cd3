import type { AgentEvent } from "../agent/events.ts";
import { append, runTurn } from "../agent/loop.ts";
import type { Conversation, Hook, Model, Tool } from "../agent/seams.ts";
import { BUILT_IN } from "../context/extensions.ts";
import type { StrategyFactory } from "../context/strategy.ts";
import { armsOf } from "../experiment/arms.ts";
import type { ModelOptions } from "../models/backends.ts";
import { connect } from "../models/connect.ts";
import { type EndpointChoice, endpointOf } from "../models/endpoint.ts";
import { keyFor } from "../models/keys.ts";
import { mockHandler } from "../models/mock/server.ts";
import { DEFAULT_RETRIES, retrying } from "../models/retry.ts";
import { assemble } from "../runners/assemble.ts";
import { withRunContext } from "../runners/run_context.ts";
import { filesOf, textOf } from "../sandbox/files.ts";
import { hostVariable } from "../sandbox/programs.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { fileTools } from "../tools/mod.ts";
import { runCode } from "../tools/run_code.ts";

/** A model on one of the backends, with retries. Without `apiKey`, the backend's variable is read. */
export function backendModel(options: EndpointChoice & ModelOptions & { readonly apiKey?: string } = {}): Model {
  const endpoint = endpointOf(options, hostVariable);
  const connection = endpoint.simulated
    ? { handler: mockHandler([], { seed: 0, ruleLoss: 0 }) }
    : { apiKey: options.apiKey ?? keyFor(endpoint, { env: hostVariable, byFlag: !!options.base_url }) };
  return retrying(connect(endpoint, options, connection), DEFAULT_RETRIES);
}

export interface AgentOptions {
  readonly model: Model;
  /** A built-in strategy's name, or your own. Default: `full`. */
  readonly strategy?: string | StrategyFactory;
  readonly budget?: number;
  readonly systemPrompt?: string;
  readonly maxSteps?: number;
  /** Text by path. With these, the agent also gets the file tools and `run_code`, on a scratch copy. */
  readonly files?: Readonly<Record<string, string>>;
  readonly tools?: readonly Tool[];
  readonly hooks?: readonly Hook[];
  readonly signal?: AbortSignal;
}

/** The last event of `runAgent`. */
export interface AgentEnd {
  readonly type: "end";
  readonly files: Readonly<Record<string, string>>;
}

/** Takes an agent through the user's turns, until one does not finish. Leaving the loop early cancels it. */
export async function* runAgent(
  turns: string | readonly string[],
  options: AgentOptions,
): AsyncGenerator<AgentEvent | AgentEnd> {
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, ...options.signal ? [options.signal] : []]);
  let running: Promise<void> | undefined;
  const events = new ReadableStream<AgentEvent | AgentEnd>({
    start(stream) {
      const emit = (event: AgentEvent | AgentEnd): void => left.signal.aborted ? undefined : stream.enqueue(event);
      running = work([turns].flat(), { ...options, signal, emit }).then(
        () => left.signal.aborted ? undefined : stream.close(),
        (error) => stream.error(error),
      );
    },
    cancel: () => (left.abort(), running),
  });
  yield* events;
}

function work(
  turns: readonly string[],
  options: AgentOptions & { signal: AbortSignal; emit(event: AgentEvent | AgentEnd): void },
): Promise<void> {
  const { model, strategy = "full", files, hooks = [], signal, emit } = options;
  const extensions = typeof strategy === "string" ? BUILT_IN : { ...BUILT_IN, strategies: { own: strategy } };
  const settings = {
    context_budget: options.budget ? [options.budget] : undefined,
    system_prompt: options.systemPrompt,
    max_steps: options.maxSteps,
  };
  return withRunContext({ signal }, async ({ folder, sandboxes }) => {
    const arm = armsOf({ ...settings, strategies: [typeof strategy === "string" ? strategy : "own"] }, extensions)[0]!;
    const workspace = new Workspace(`${folder}/agent`, filesOf(files ?? {}));
    const tools = [
      ...files ? [...fileTools(workspace), runCode(workspace, sandboxes.embedded)] : [],
      ...options.tools ?? [],
    ];
    const { agent, end } = await assemble(arm, {
      model,
      signal,
      tools,
      hooks,
      emit,
      window: null,
      workspace,
      sandboxes,
      extensions,
    });
    const conversation: Conversation = { history: [], view: [] };
    try {
      append(conversation, { role: "system", content: arm.system_prompt }, emit);
      for (const content of turns) {
        append(conversation, { role: "user", content }, emit);
        if ((await runTurn(agent, conversation, signal)).stop !== "done") break;
      }
      emit({
        type: "end",
        files: Object.fromEntries([...workspace.files].map(([path, file]) => [path, textOf(file)])),
      });
    } finally {
      await end();
      workspace.remove();
    }
  });
}
