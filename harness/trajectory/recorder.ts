/** The one fold from events to a trajectory, for a running episode and for a stored trace of any version. */
import { type AssistantMessage, isUserTurn, type Message } from "../agent/messages.ts";
import type { Conversation, ToolSpec } from "../agent/seams.ts";
import { extraCallIn, type ModelId, type PriceList } from "../models/endpoint.ts";
import { TrajectoryBuilder } from "./builder.ts";
import type { CallEvent, HistoryEvent, RunnerEvent, TraceEvent } from "./events.ts";
import { Observations } from "./observations.ts";
import { fromRequests } from "./sources/gateway.ts";
import type { Call, Hash, Item, Role, Trajectory, Turn } from "./trajectory.ts";

const ROLES: readonly string[] = ["agent", "summary", "probe", "judge", "failed", "abandoned"] satisfies Role[];

export interface RecorderOptions {
  /** The model of calls that name none. */
  readonly defaultModel: ModelId;
  /** Sees each event after it has been added. */
  readonly onEvent?: ((event: TraceEvent) => void) | undefined;
}

export class Recorder {
  readonly #builder = new TrajectoryBuilder();
  readonly #trajectory = this.#builder.trajectory;
  #threadHistory: Message[] = [];
  #view: Message[] = [];
  #allTools: readonly ToolSpec[] = [];
  #offered: readonly Hash[] | null = null;
  #hiddenToolTokens: number | undefined;
  #rewriteCause: string | undefined;
  #steps = 0;
  #step: Call | undefined;
  readonly #observations = new Observations();
  #arranged: Trajectory | undefined;

  constructor(readonly options: RecorderOptions) {}

  /** As it now stands. Ask again after more events. */
  get trajectory(): Trajectory {
    if (!this.#observations.isExternal) return this.#trajectory;
    return this.#arranged ??= fromRequests(this.#trajectory, this.#observations);
  }

  /** The latest conversation as it stands, for the loop to go on with. */
  conversation(): Conversation {
    return { history: [...this.#threadHistory], view: [...this.#view] };
  }

  readonly add = (event: RunnerEvent): void => {
    if (event.type === "delta") return;
    this.#arranged = undefined;
    this.#observations.add(event, this.#trajectory);
    this.#apply(event);
    this.options.onEvent?.(event);
  };

  #apply(event: TraceEvent): void {
    const trajectory = this.#trajectory;
    const { calls, history } = trajectory;
    switch (event.type) {
      case "message":
        return this.#addMessage(event);
      case "request":
        return this.#addStep();
      case "call":
        this.#addCall(event);
        return this.#addExtraCalls(event);
      case "rewrite":
        this.#view = [...event.view];
        this.#rewriteCause = event.cause;
        break;
      case "conversation":
        this.#builder.thread = String(Number(this.#builder.thread) + 1);
        this.#threadHistory = [];
        this.#view = [];
        break;
      case "models":
        trajectory.models = { ...trajectory.models, ...event.models };
        break;
      case "tools":
        this.#allTools = event.tools;
        this.#offered = this.#store(event.tools);
        this.#hiddenToolTokens = undefined;
        break;
      case "command_tools":
        trajectory.commandTools = event.tools;
        break;
      case "offer":
        this.#offered = this.#store(event.tools.map((name) => this.#toolNamed(name)));
        this.#hiddenToolTokens = event.freed;
        break;
      case "files":
        for (const change of event.changes ?? []) trajectory.changes.push({ ...change, step: this.#steps });
        for (const touch of event.touches ?? []) trajectory.touches.push({ ...touch, step: this.#steps });
        break;
      case "rule":
        trajectory.deliveries.push({ rule: event.id, position: history.length });
        break;
      case "notice":
        trajectory.notices.push({
          kind: event.kind,
          detail: event.detail,
          position: history.length,
          calls: calls.length,
        });
        break;
      case "recall":
        calls.findLast(({ role }) => role === "probe")!.recallAt = event.step;
        break;
      case "prompt":
        this.#builder.startTurn(event.text);
        break;
      case "output":
        trajectory.turns.at(-1)!.printed = event;
        break;
      case "turn_end":
        if (event.stop === "done") this.#finishTurn(trajectory.turns.at(-1)!);
        break;
      case "diff":
        trajectory.finalFiles = event;
    }
  }

  #addMessage({ message, ran }: HistoryEvent): void {
    const { turns, toolRuns } = this.#trajectory;
    if (isUserTurn(message)) this.#builder.startTurn(message.content);
    const item = this.#builder.add(message);
    if (message.role === "assistant" && this.#step) this.#step.output = item;
    if (message.role === "tool" && ran) {
      const call = ran.call ?? this.#lastReply()!.calls.find(({ id }) => id === message.callId)!;
      toolRuns.push({ turn: turns.length, call, ok: ran.ok });
    }
    this.#threadHistory.push(message);
    this.#view.push(message);
  }

  #finishTurn(turn: Turn): void {
    turn.answer = turn.printed?.stdout ?? this.#lastReply()?.content ?? "";
  }

  #addStep(): void {
    if (this.#rewriteCause !== undefined) this.#builder.send(this.#store(this.#view), this.#rewriteCause);
    const tools = { tools: this.#offered, hiddenToolTokens: this.#hiddenToolTokens };
    this.#step = this.#builder.addCall({ role: "agent", model: this.options.defaultModel, ...tools });
    this.#rewriteCause = undefined;
    this.#steps++;
  }

  #addCall({ purpose, model = this.options.defaultModel, input, tools, reply, estimated, at }: CallEvent): void {
    const result = { model, reply, estimatedTokens: estimated, at };
    if (purpose === "agent" && this.#step && !this.#step.reply) {
      Object.assign(this.#step, result);
      return;
    }
    this.#builder.addCall({
      role: ROLES.includes(purpose) ? purpose as Role : "side",
      purpose,
      ...result,
      input: input ? this.#store(input) : null,
      tools: tools ? this.#store(tools) : null,
    });
  }

  #addExtraCalls({ model: id = this.options.defaultModel, purpose, reply, at }: CallEvent): void {
    const role = purpose !== "agent" && ROLES.includes(purpose) ? purpose as Role : "side";
    for (const extra of reply.extraCalls ?? []) {
      const [model, usage] = extraCallIn(this.#trajectory.models, { id, extra });
      const own = { ...reply, usage, extraCalls: [], message: { ...reply.message, content: "", calls: [] } };
      this.#builder.addCall({ role, purpose: extra.purpose, model, at, reply: own });
    }
  }

  #store(items: readonly Item[]): Hash[] {
    return items.map((item) => this.#builder.store(item));
  }

  #lastReply(): AssistantMessage | undefined {
    return this.#threadHistory.findLast((message) => message.role === "assistant");
  }

  /** Format version 1 has only the names of tools. */
  #toolNamed(name: string): ToolSpec {
    return this.#allTools.find((tool) => tool.name === name) ?? { name, description: "", parameters: {} };
  }
}

/** `models` take the place of those that the events name. */
export function trajectoryOf(
  events: readonly TraceEvent[],
  { defaultModel, models = {} }: { defaultModel: ModelId; models?: PriceList },
): Trajectory {
  const recorder = new Recorder({ defaultModel });
  for (const event of events) recorder.add(event);
  recorder.add({ type: "models", models });
  return recorder.trajectory;
}
