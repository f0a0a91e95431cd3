/** The mock under a system prompt that asks for tool calls as text. */
import type { ChatMessage } from "../protocols/chat_format.ts";
import { decide, type DecisionInput, type MockReply } from "./agent.ts";
import { branchesOf, mapChoice, type Playbook } from "./playbook.ts";

export function asksForText([system]: readonly ChatMessage[]): boolean {
  return system?.role === "system" && system.content!.includes("\nAction Input:");
}

export function decideInText(messages: readonly ChatMessage[], options: DecisionInput): MockReply {
  const tools = [...messages[0]!.content!.split("\nYour tools:").at(-1)!.matchAll(/^- ([\w-]+): /gm)].map(([, name]) =>
    name!
  );
  const { content, calls: [call] } = decide(messages.map(read), {
    ...options,
    tools,
    playbooks: options.playbooks.map(oneCallAStep),
  });
  const text = call
    ? `Thought: ${content}\nAction: ${call.name}\nAction Input: ${JSON.stringify(call.args)}`
    : `Thought: I am done.\nFinal Answer: ${content}`;
  return { content: text, calls: [] };
}

function read(message: ChatMessage): ChatMessage {
  const { role, content } = message;
  if (role === "user" && content?.startsWith("Observation: ")) return { role: "tool", content: content.slice(13) };
  const [, name, args] = role === "assistant" && /^Action: (.*)\nAction Input: (.*)$/m.exec(content ?? "") || [];
  return name
    ? { ...message, tool_calls: [{ id: "", type: "function", function: { name, arguments: args! } }] }
    : message;
}

function oneCallAStep(playbook: Playbook): Playbook {
  const turns = playbook.turns.map((turn) => ({
    ...turn,
    steps: turn.steps.flatMap((step) =>
      Array.from(
        { length: Math.max(...branchesOf(step).map(({ length }) => length)) },
        (_, index) => mapChoice(step, (calls) => calls.slice(index, index + 1)),
      )
    ),
  }));
  return { ...playbook, turns };
}
