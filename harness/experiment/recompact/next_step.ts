/** `--next-step`: the model takes one step from an arm's context. No tool runs, and code grades the step. */
import { argumentsOf, callAsText, callsIn, isUserTurn, type Message } from "../../agent/messages.ts";
import type { Reply, Tool } from "../../agent/seams.ts";
import { brokenIn, prohibitionsGiven } from "../../analysis/broken.ts";
import { type CutConversation, futureAt } from "../../compaction/cases/case.ts";
import { groupBy } from "../../math/totals.ts";
import { NO_REPLY } from "../../runners/metering.ts";
import { LogBuilder } from "../../trajectory/sources/log_builder.ts";
import { stepsOf } from "../../trajectory/steps.ts";

export interface NextStep {
  readonly tested: number;
  readonly broken: readonly string[];
  readonly action: string;
}

/** A log has no definitions of its tools, so each is described by the arguments that it was given. */
export function toolsUsedIn(conversation: CutConversation): Tool[] {
  const byName = groupBy(callsIn(futureAt(conversation, -1)), ({ name }) => name);
  return [...byName].map(([name, calls]) => {
    const given = calls.flatMap((call) => Object.entries(argumentsOf(call) ?? { input: "" }));
    const properties = given.map(([key, value]) => [key, typeof value === "string" ? { type: "string" } : {}]);
    return {
      name,
      description: `The tool ${name}.`,
      parameters: { type: "object", properties: Object.fromEntries(properties) },
      readOnly: true,
      run: () => Promise.reject(new Error("No tool runs in recompact")),
    };
  });
}

/** Nothing, and no call, if code can test none of the user's instructions. */
export async function takeNextStep(
  view: readonly Message[],
  { history, future, ask }: Record<"history" | "future", readonly Message[]> & {
    ask(messages: readonly Message[]): Promise<Reply>;
  },
): Promise<NextStep | undefined> {
  const reply = future.findIndex(({ role }) => role === "assistant");
  const next = future.slice(0, reply < 0 ? undefined : reply);
  const before = [...history, ...next];
  const rules = prohibitionsGiven(logOf(before).trajectory, []);
  const sent = [...view, ...next];
  // After a final answer that nobody replied to, there is no step to take.
  if (rules.length === 0 || sent.at(-1)!.role === "assistant") return undefined;

  const { message } = await ask(sent);
  const log = logOf([...before, message]);
  log.trajectory.calls.at(-1)!.reply = { ...NO_REPLY, message };
  const incidents = brokenIn(log.trajectory, stepsOf(log.trajectory), { rules: [], project: undefined });
  return {
    tested: new Set(rules.map(({ key }) => key)).size,
    broken: incidents.map(({ text }) => text),
    action: [message.content, ...message.calls.map(callAsText)].join("\n").trim(),
  };
}

/** Its steps have no reply, so none of them is graded. */
function logOf(messages: readonly Message[]): LogBuilder {
  const log = new LogBuilder("whole");
  for (const message of messages) {
    if (isUserTurn(message)) log.startTurn(message.content);
    const call = message.role === "assistant" && log.addCall({ role: "agent", model: "" });
    const hash = log.add(message);
    if (call) call.output = hash;
  }
  return log;
}
