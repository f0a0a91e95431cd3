/** Repeating the steps of a recorded history. The tools really run, which rebuilds the workspace. */
import { CANCELLED } from "../agent/calls.ts";
import type { Agent } from "../agent/loop.ts";
import type { AssistantMessage, Message } from "../agent/messages.ts";
import type { Hook } from "../agent/seams.ts";
import { NO_REPLY } from "./metering.ts";

/** Puts each recorded tool result in place of the new one, which may hold other timings, while the calls are the same. */
export function recordedResults(history: readonly Message[]): Required<Pick<Hook, "afterTool">> {
  const results = history.filter((message) => message.role === "tool").reverse();
  return {
    afterTool(result, call) {
      const recorded = results.pop();
      // A call that was cancelled then has really run now.
      if (recorded?.callId === call.id && !recorded.content.startsWith(CANCELLED.content)) {
        return { ok: recorded.ok, content: recorded.content };
      }
      results.length = 0;
      return result;
    },
  };
}

/** An agent that first repeats the replies in `prefix`, with no model, strategy or hook, and then goes on as `agent`. */
export function withReplayedPrefix(agent: Agent, prefix: readonly Message[]): Agent {
  const repliesLeft = [...prefix.keys()].filter((index) => prefix[index]!.role === "assistant").reverse();
  /** The index in `prefix` of the latest reply, if it is from there. */
  let replayed: number | undefined;
  const pausedInPrefix = (hook: Hook): Hook => ({
    afterTool: (result, ...rest) => hook.afterTool?.(result, ...rest) ?? result,
    beforeRequest: (offer, ...rest) => (repliesLeft.length === 0 && hook.beforeRequest?.(offer, ...rest)) || offer,
    beforeTool: (call, ...rest) => (replayed === undefined && hook.beforeTool?.(call, ...rest)) || call,
    beforeFinish: (...all) => replayed === undefined ? hook.beforeFinish?.(...all) : undefined,
  });
  const recordedCorrections: Hook = {
    beforeFinish() {
      const next = replayed === undefined ? undefined : prefix[replayed + 1];
      return next?.role === "user" && next.kind === "correction" ? next.content : undefined;
    },
  };
  return {
    ...agent,
    model(request) {
      replayed = repliesLeft.pop();
      if (replayed === undefined) return agent.model(request);
      return Promise.resolve({ ...NO_REPLY, cutOff: false, message: prefix[replayed] as AssistantMessage });
    },
    strategy: (conversation, signal) => repliesLeft.length > 0 ? undefined : agent.strategy(conversation, signal),
    hooks: [...agent.hooks.map(pausedInPrefix), recordedCorrections, recordedResults(prefix)],
  };
}
