import type { ChatMessage, ChatRequest } from "../protocols/chat_format.ts";

const MODELS = ["deepseek-flash", "deepseek-v4-pro", "deepseek-v4-flash", "mock"];
const ROLES = ["system", "user", "assistant", "tool", "latest_reminder"];
const MAX_OUTPUT = 393_216;
const WINDOW = 1_048_576;

export function isThinking({ thinking, reasoning_effort }: ChatRequest): boolean {
  const type = (thinking as { type?: string } | undefined)?.type;
  return type ? type === "enabled" : reasoning_effort !== "none";
}

/** The message of the 400 that DeepSeek's API gives for this request, if it gives one. */
export function rejection(request: ChatRequest, promptTokens: number): string | undefined {
  const { model, messages, tool_choice = "auto", max_tokens } = request;
  const thinking = isThinking(request);
  const output = Number(max_tokens ?? (thinking ? 65_536 : 8192));
  const replies = messages.filter(({ role }) => role === "assistant");
  const role = messages.find(({ role }) => !ROLES.includes(role))?.role;

  if (!MODELS.includes(model)) {
    return `The supported API model names are deepseek-flash, deepseek-v4-pro, but you passed ${model}.`;
  }
  if (role !== undefined) return `Failed to deserialize the JSON body: unknown variant \`${role}\``;
  if (request.stream_options && !request.stream) return "stream_options should be set along with stream = true";
  if (!(output >= 1 && output <= MAX_OUTPUT)) {
    return `Invalid max_tokens value, the valid range of max_tokens is [1, ${MAX_OUTPUT}]`;
  }
  if (thinking && tool_choice !== "auto" && tool_choice !== "none") {
    return "Thinking mode does not support this tool_choice";
  }
  if (replies.some((reply) => typeof reply.content !== "string" && !reply.tool_calls?.length)) {
    return "Invalid assistant message: content or tool_calls must be set";
  }
  if (thinking && request.tools?.length && replies.some((reply) => typeof reply.reasoning_content !== "string")) {
    return "The `reasoning_content` in the thinking mode must be passed back to the API.";
  }
  if (promptTokens + output > WINDOW) {
    return `This model's maximum context length is ${WINDOW} tokens. However, you requested ${promptTokens + output} ` +
      `tokens (${promptTokens} in the messages, ${output} in the completion). Please reduce the length of the messages or completion.`;
  }
  return unpaired(messages);
}

/** Apart from the harness's own check on purpose: each is there to catch a mistake in the other. */
function unpaired(messages: readonly ChatMessage[]): string | undefined {
  for (let index = 0; index < messages.length; index++) {
    const { role, tool_calls: calls = [] } = messages[index]!;
    if (role === "tool") return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'";
    const results = messages.slice(index + 1, index + 1 + calls.length);
    if (!calls.every(({ id }) => results.some((result) => result.role === "tool" && result.tool_call_id === id))) {
      return "An assistant message with 'tool_calls' must be followed by tool messages responding to each " +
        "'tool_call_id'. (insufficient tool messages following tool_calls message)";
    }
    index += calls.length;
  }
  return undefined;
}
