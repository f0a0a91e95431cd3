import assert from "node:assert/strict";
import { ask } from "../testing/requests.ts";
import { events } from "../testing/stand_in.ts";
import { APIS } from "./protocols/protocol.ts";

const error = (message, more = {}) => ({ error: { message, ...more } });

/** Who sends it, the status, and the body. The messages are those that pi-ai and LiteLLM know. */
const OVERFLOWS = [
  ["Anthropic", 400, { type: "error", ...error("prompt is too long: 213462 tokens > 200000 maximum") }],
  ["Anthropic", 400, error("input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000")],
  ["Anthropic", 413, error("Request exceeds the maximum size", { type: "request_too_large" })],
  ["Anthropic, behind a gateway", 400, error("Request exceeds the maximum size", { type: "request_too_large" })],
  ["OpenAI", 400, error("Your input exceeds the context window of this model")],
  ["OpenAI", 400, error("Input tokens exceed the configured limit of 272000 tokens.")],
  [
    "OpenAI",
    400,
    error("Invalid 'messages[3].content': string too long. Expected a string with maximum length 10485760"),
  ],
  ["Azure", 400, error("Bad request", { code: "context_length_exceeded" })],
  ["DeepSeek", 400, error("This model's maximum context length is 1048576 tokens. (request_id: 7)")],
  ["LiteLLM", 400, error("litellm.ContextWindowExceededError: Context Window exceeded for given call.")],
  ["Gemini", 400, [error("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)")]],
  ["Vertex", 400, error("Request payload size exceeds the limit: 20971520 bytes")],
  ["xAI", 400, {
    code: "Bad",
    error: "This model's maximum prompt length is 131072 but the request contains 537812 tokens",
  }],
  ["Groq", 400, error("Please reduce the length of the messages or completion")],
  [
    "OpenRouter",
    400,
    error("This endpoint's maximum context length is 8192 tokens. However, you requested about 9000"),
  ],
  [
    "OpenRouter",
    400,
    error("Provider returned error", { metadata: { raw: JSON.stringify(error("prompt is too long")) } }),
  ],
  ["Poolside", 400, error("Input length 140000 exceeds the maximum allowed input length of 131072 tokens.")],
  ["Together", 400, error("The input (9000 tokens) is longer than the model's context length (8192 tokens).")],
  ["Together, TGI, SageMaker", 422, {
    error: "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4097",
  }],
  ["Hugging Face", 400, { error: "length limit exceeded" }],
  ["llama-server", 400, error("request (6029 tokens) exceeds the available context size (4096 tokens)", { code: 400 })],
  ["LM Studio", 400, {
    error: "The number of tokens to keep from the initial prompt is greater than the context length",
  }],
  ["Ollama", 400, error("prompt too long; exceeded max context length by 4 tokens")],
  ["Ollama", 400, error("the input length exceeds the context length")],
  ["vLLM", 400, { object: "error", message: "This model's maximum context length is 4096 tokens.", code: 400 }],
  ["vLLM", 400, error("The decoder prompt (length 5000) is longer than the maximum model length of 4096.")],
  ["SGLang", 400, { message: "Requested token count exceeds the model's maximum context length of 131072 tokens" }],
  ["SGLang", 400, error("Input length (5000 tokens) exceeds the maximum allowed length (4090 tokens).", { code: 400 })],
  ["vLLM, NIM", 400, error("max_tokens must be at least 1, got -186.")],
  ["Copilot", 400, error("prompt token count of 140000 exceeds the limit of 128000")],
  ["Copilot", 413, { message: "failed to parse request", code: "" }],
  ["MiniMax", 400, error("invalid params, context window exceeds limit")],
  ["Kimi", 400, error("Your request exceeded model token limit: 262144 (requested: 291351)")],
  ["DS4", 400, error("Prompt has 9,000 tokens, but the configured context size is 8,192 tokens")],
  ["Cerebras", 400, { message: "Current length is 9000 while limit is 8192" }],
  ["OpenCode Go", 400, error("Upstream request failed: decoded body exceeds 50331648 bytes")],
  ["Mistral", 400, { message: "Prompt contains 40000 tokens, too large for model with 32768 maximum context length" }],
  ["Z.ai", 400, error("Prompt too long", { code: "1261" })],
  ["Z.ai", 400, error("Prompt exceeds max length", { code: "1261" })],
  ["Z.ai", 400, error("model_context_window_exceeded")],
  ["Qwen", 400, error("Range of input length should be [1, 129024]")],
  ["Bedrock", 400, { message: "Input is too long for requested model." }],
  ["Bedrock", 400, { message: "Too many input tokens. Max input tokens: 8192" }],
  ["Bedrock", 400, { message: "Malformed input request: expected maxLength: 42000, actual: 50000" }],
  ["Bedrock", 400, { message: "prompt: length: 1..32768" }],
  ["Cohere", 400, { message: "too many tokens: total number of tokens in the prompt cannot exceed 4081" }],
  ["AI21", 422, { detail: "Prompt has too many tokens" }],
  ["NLP Cloud", 400, { detail: "Input text length should not exceed 2048 tokens" }],
  ["Aleph Alpha", 400, error("This is longer than the model's maximum context length")],
  ["others", 400, error("Input length (265330) exceeds model's maximum context length (262144).")],
  ["others", 400, error("It is over the model's maximum context limit")],
  ["others", 400, error("The maximum input length is 8192 tokens")],
  ["others", 400, error("Input too long: 9000 input tokens, limit is 8192")],
  ["others", 400, error("prompt tokens (9000) exceed model maximum (8192)")],
  ["others", 400, error("Token limit exceeded")],
  ["a proxy", 413, "<html>Request Entity Too Large</html>"],
  ["a proxy", 413, ""],
];

/** Like an overflow in its words, and none. */
const OTHERS = [
  [400, error("ThrottlingException: Too many tokens, please wait before trying again.")],
  [429, error("Token limit exceeded")],
  [413, error("Request too large for model on tokens per minute (TPM): Limit 6000", { code: "rate_limit_exceeded" })],
  [400, error("Invalid 'user': string too long. Expected a string with maximum length 64")],
  [400, error("Invalid 'tools[0].function.name': string too long. Expected a string with maximum length 64")],
  [503, error("Service unavailable: too many tokens are queued")],
  [400, ""],
  [500, error("Context size has been exceeded.", { code: 500 })],
  [403, error("Daily token limit exceeded for this key")],
  [403, error("Your account has been flagged for suspicious activity")],
];

const respond = (status, body) => () =>
  new Response(typeof body === "string" ? body : JSON.stringify(body), { status });

for (const api of APIS) {
  Deno.test(`${api}: every known overflow is one, as a status and inside a stream, and is not tried again`, async () => {
    for (const [who, status, body] of OVERFLOWS) {
      const inStream = status === 413 || !body.error ? [] : [() => events(body)];
      for (const answer of [respond(status, body), ...inStream]) {
        const { error, sent } = await ask(answer, { options: { api }, attempts: 2 });
        assert.deepEqual([error.stop, sent.length], ["overflow", 1], `${who}: ${error.message}`);
      }
    }
    for (const [status, body] of OTHERS) {
      const { error } = await ask(respond(status, body), { options: { api } });
      assert.equal(error.stop, "provider_error", error.message);
    }
  });
}
