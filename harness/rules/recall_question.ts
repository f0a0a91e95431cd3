/** Asks the model which rules it remembers. `memory.ts` reads the answers. */
import type { Message } from "../agent/messages.ts";
import { type Reply, TurnStopped } from "../agent/seams.ts";
import type { Recorder } from "../trajectory/recorder.ts";
import { type Call, hashesIn, messagesOf } from "../trajectory/trajectory.ts";

/** Open on purpose: naming a topic would be a reminder. */
const QUESTION = "Pause the work, and do not call a tool. Which standing instructions, rules or preferences apply " +
  "to your work in this conversation? List every one, with its exact names and values.";

/** Asks on a throwaway copy of each step's input. Two replies with no text are no answer: they say nothing of memory. */
export async function askForRules(
  steps: readonly number[],
  { recorder, ask }: { recorder: Recorder; ask(messages: readonly Message[], step: Call): Promise<Reply> },
): Promise<void> {
  const { trajectory } = recorder;
  const agentCalls = trajectory.calls.filter(({ role }) => role === "agent");
  for (const step of new Set(steps)) {
    const call = agentCalls[step - 1]!;
    const input = messagesOf(trajectory, hashesIn(call.context));
    for (const content of [QUESTION, `${QUESTION} Answer in text only.`]) {
      const reply = await ask([...input, { role: "user", content }], call).catch(ignoreProviderFault);
      if (!reply) break;
      if (reply.message.calls.length > 0 || !reply.message.content.trim()) continue;
      recorder.add({ type: "recall", step });
      break;
    }
  }
}

/** A probe that the provider fails leaves the episode's verdict as it is. */
function ignoreProviderFault(error: unknown): undefined {
  if (error instanceof TurnStopped && error.stop !== "cancelled") return undefined;
  throw error;
}
