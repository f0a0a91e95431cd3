/** What `protect` needs to know of a conversation: what the user typed, and the files that the agent worked on. */
import { fileUse } from "../agent/known_tools.ts";
import { isUserTurn, type Message } from "../agent/messages.ts";
import { branchAt, endOf } from "../trajectory/branch.ts";
import { messageAt, type Moment, type Trajectory } from "../trajectory/trajectory.ts";

export interface Files {
  /** The latest first. */
  readonly changed: readonly string[];
  readonly read: readonly string[];
}

export interface Past extends Files {
  /** In the order in which the user typed them. */
  readonly messages: readonly string[];
}

/** Only what leads to `moment`, in the conversation of the latest message that the user typed. */
export function pastAt(trajectory: Trajectory, moment: Moment = endOf(trajectory)): Past {
  const { history, turns } = trajectory;
  const typed = new Map(turns.map(({ position, text }) => [position, text]));
  const { positions } = branchAt(trajectory, moment);
  const thread = history[positions.findLast((position) => typed.has(position)) ?? -1]?.thread;
  const own = positions.filter((position) => history[position]!.thread === thread);
  return {
    messages: own.flatMap((position) => typed.get(position) ?? []),
    ...filesIn(own.map((position) => messageAt(trajectory, history[position]!.item))),
  };
}

/** For a history in which a user's message is just what they typed. */
export function pastIn(history: readonly Message[]): Past {
  return { messages: history.filter(isUserTurn).map(({ content }) => content.trim()), ...filesIn(history) };
}

/** A call that failed names no file. */
export function filesIn(messages: readonly Message[]): Files {
  const changed = new Set<string>();
  const read = new Set<string>();
  const failed = new Set<string>();
  for (const message of messages.toReversed()) {
    if (message.role === "tool" && !message.ok) failed.add(message.callId);
    for (const call of message.role === "assistant" ? message.calls.toReversed() : []) {
      if (failed.delete(call.id)) continue;
      const use = fileUse(call);
      use.changed.forEach((path) => changed.add(path));
      use.read.forEach((path) => read.add(path));
    }
  }
  return { changed: [...changed], read: [...read].filter((path) => !changed.has(path)) };
}
