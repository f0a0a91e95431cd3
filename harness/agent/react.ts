/** Tool calls as text, for models that have none. It wraps the model, so the loop and the history stay as they are. */
import { askingAgain } from "./format.ts";
import type { AssistantMessage, Message } from "./messages.ts";
import { readReact } from "./react_parser.ts";
import type { Hook, Model, ToolSpec } from "./seams.ts";

function form(tools: readonly ToolSpec[]): string {
  const lines = tools.map(({ name, description, parameters }) =>
    `- ${name}: ${description} ${JSON.stringify(parameters)}`
  );
  return `Your tools:
${lines.join("\n") || "none"}

To use a tool, reply in this form and then stop:
Thought: what to do next
Action: one of [${tools.map(({ name }) => name).join(", ")}]
Action Input: its arguments, as one JSON object

You are then given "Observation:" and the result. When you are done, reply:
Thought: why you are done
Final Answer: your answer`;
}

/** Their tools are made up, so that no example gives a task away. A small model copies a prefix such as "get_" to every name. */
const EXAMPLES = [
  [
    "How warm is it in Oslo?",
    "I need the weather.",
    "weather",
    '{"city": "Oslo"}',
    "4 degrees",
    "It is 4 degrees in Oslo.",
  ],
  ["What is 12 inches in cm?", "I will convert it.", "convert", '{"value": 12, "to": "cm"}', "30.48", "30.48 cm."],
  ["Is the shop open?", "I need its hours.", "hours", "{}", "Closed today", "No, it is closed today."],
].map(([question, thought, tool, input, result, answer]) =>
  `Question: ${question}\nThought: ${thought}\nAction: ${tool}\nAction Input: ${input}\nObservation: ${result}\n` +
  `Thought: That answers it.\nFinal Answer: ${answer}`
);
export const MAX_EXAMPLES = EXAMPLES.length;

/** `model`, taking tools and giving calls, although it is sent and writes only text. */
export function reacting(model: Model, { examples }: { examples: number }): Model {
  const texts = new WeakMap<Message, Message>();
  const textOf = (message: Message): Message => texts.get(message) ?? texts.set(message, asText(message)).get(message)!;
  let system: Message | undefined;
  return async (request) => {
    const { messages, tools } = request;
    const own = messages[0]?.role === "system" ? messages[0] : undefined;
    const shown = EXAMPLES.slice(0, examples).map((example) =>
      `An example, with a tool that you do not have:\n${example}`
    );
    const content = [own?.content, ...shown, form(tools)].filter(Boolean).join("\n\n");
    if (system?.content !== content) system = { role: "system", content };
    const sent = [system, ...messages.slice(own ? 1 : 0).map(textOf)];
    const working = request.purpose === "agent";
    const reply = await model({ ...request, messages: sent, tools: [], ...working && { stop: ["\nObservation:"] } });

    const { text, said, action, final } = await readReact(reply.message.content, tools);
    // A summary or a probe's answer stands whole, whatever labels it quotes, unless it is really a call.
    if (!working && !tools.some(({ name }) => name === action?.name)) return reply;
    const message: AssistantMessage = {
      ...reply.message,
      content: said,
      calls: action ? [{ id: `call_${messages.length}`, ...action }] : [],
      opaque: { ...reply.message.opaque, react: { text, final } },
    };
    return { ...reply, message };
  };
}

/** Asks again after a reply that has neither an action nor a whole final answer. */
export function readableReact(): Hook {
  return askingAgain(({ message, cutOff }) => {
    if (cutOff) return "The reply was cut off. Do not repeat it. Give an Action, or a short Final Answer.";
    if (writtenOf(message)?.final !== false) return undefined;
    return 'The reply could not be read. Write "Action:" and "Action Input:" to use a tool, or "Final Answer:" and your answer.';
  });
}

function writtenOf({ opaque }: AssistantMessage): { text: string; final: boolean } | undefined {
  return opaque?.react as { text: string; final: boolean } | undefined;
}

/** A reply goes back as the model wrote it, so that the cached prefix holds. */
function asText(message: Message): Message {
  if (message.role === "tool") return { role: "user", content: `Observation: ${message.content}` };
  if (message.role !== "assistant") return message;
  const actions = message.calls.map((call) => `\nAction: ${call.name}\nAction Input: ${call.arguments}`).join("");
  const rebuilt = actions ? `Thought: ${message.content}${actions}` : `Final Answer: ${message.content}`;
  return { ...message, content: writtenOf(message)?.text ?? rebuilt, calls: [] };
}
