import type { AgentEvent } from "../agent/events.ts";
import type { Hook, Model, Tool } from "../agent/seams.ts";
import { BUILT_IN } from "../context/extensions.ts";
import type { StrategyFactory } from "../context/strategy.ts";
import { armsOf } from "../experiment/arms.ts";
import type { ModelOptions } from "../models/backends.ts";
import { connect } from "../models/connect.ts";
import { type EndpointChoice, endpointOf } from "../models/endpoint.ts";
import { keyFor } from "../models/keys.ts";
import { mockHandler } from "../models/mock/server.ts";
import { DEFAULT_RETRIES, retrying } from "../models/retry.ts";
import { loopRunner } from "../runners/loop_runner.ts";
import { withRunContext } from "../runners/run_context.ts";
import { driveTurns } from "../runners/runner.ts";
import { filesOf, textOf } from "../sandbox/files.ts";
import { hostVariable } from "../sandbox/programs.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { fileTools } from "../tools/mod.ts";
import { runCode } from "../tools/run_code.ts";
import type { RunnerEvent } from "../trajectory/events.ts";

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
  return withRunContext({ signal, extensions }, async (context) => {
    const [arm] = armsOf({ ...settings, strategies: [typeof strategy === "string" ? strategy : "own"] }, {
      extensions,
    });
    const workspace = new Workspace(`${context.folder}/agent`, filesOf(files ?? {}));
    const builtIn = files ? [...fileTools(workspace), runCode(workspace, context.sandboxes.embedded)] : [];
    const runner = await loopRunner(arm!, {
      ...context,
      connect: () => model,
      tools: [...builtIn, ...options.tools ?? []],
      hooks,
      emit: (event) => publicEvents(event).forEach((event) => emit(event)),
      window: null,
      workspace,
    });
    const system = { text: arm!.system_prompt };
    try {
      await driveTurns(runner, turns.map((text, index) => ({ ...index === 0 && { system }, prompt: { text } })), {
        signal,
      });
      emit({
        type: "end",
        files: Object.fromEntries([...workspace.files].map(([path, file]) => [path, textOf(file)])),
      });
    } finally {
      await runner.close();
      workspace.remove();
    }
  });
}

/** Without what a runner adds for a trace. */
function publicEvents(event: RunnerEvent): AgentEvent[] {
  if (event.type === "tools") return [];
  if (event.type === "message") return [{ type: "message", message: event.message }];
  if (event.type !== "call") return [event as AgentEvent];
  const { type, purpose, hash, estimated, reply } = event;
  return [{ type, purpose, hash, estimated, reply }];
}
