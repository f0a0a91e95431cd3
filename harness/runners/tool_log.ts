/** Adds to the loop's events what they do not say about tools: which are on offer, and which calls really ran. */
import type { AgentEvent } from "../agent/events.ts";
import type { ToolCall } from "../agent/messages.ts";
import type { Hook, Tool } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import type { RunnerEvent, TraceEvent } from "../trajectory/events.ts";

/** A hook that emits the tools before the first request, and then each change of those on offer. */
export function offerLog(
  all: readonly Tool[],
  emit: (event: TraceEvent) => void,
): Hook & { latest(): readonly Tool[] } {
  let last = all;
  let isFirst = true;
  return {
    latest: () => last,
    beforeRequest(offer) {
      const { tools } = offer;
      if (isFirst) emit({ type: "tools", tools: all });
      if (tools.length !== last.length || tools.some((tool, index) => tool !== last[index])) {
        const freed = estimateTokens(all) - estimateTokens(tools);
        emit({ type: "offer", tools: tools.map(({ name }) => name), freed });
      }
      isFirst = false;
      last = tools;
      return offer;
    },
  };
}

/** Marks each result whose call reached its tool. */
export class RunLog {
  readonly #runs = new Map<string, { ok: boolean; call: ToolCall }>();
  #asWritten: readonly ToolCall[] = [];

  watch(tool: Tool): Tool {
    return {
      ...tool,
      run: async (call, signal) => {
        const run = { ok: false, call };
        this.#runs.set(call.id, run);
        const result = await tool.run(call, signal);
        run.ok = result.ok;
        return result;
      },
    };
  }

  mark(event: AgentEvent): RunnerEvent {
    if (event.type !== "message") return event;
    const { message } = event;
    if (message.role === "assistant") this.#asWritten = message.calls;
    const run = message.role === "tool" && this.#runs.get(message.callId);
    if (!run) return event;
    const { ok, call } = run;
    this.#runs.delete(call.id);
    const written = this.#asWritten.find(({ id }) => id === call.id);
    const isChanged = written?.name !== call.name || written.arguments !== call.arguments;
    return { ...event, ran: isChanged ? { ok, call } : { ok } };
  }
}
