import assert from "node:assert/strict";
import { ask } from "../testing/requests.ts";
import { refusal } from "../testing/stand_in.ts";
import { serverError } from "./faults.ts";

/** From public bug reports and other agents' tests. None is among those in faults_test.ts, from which the rules were made. */
const OVERFLOWS = [
  "Prompt tokens (9000) exceeds context size (8192)",
  "length of prompt_tokens (163280) must be less than max_seq_len (32768).",
  "model max length exceeded, max length:8192",
  "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)",
  "prompt_token_ids length (9000) is greater than max_seq_len (8192)",
  "The engine prompt length 1327246 exceeds the max_model_len 131072. Please reduce prompt.",
  "slot context: 4096 tokens, prompt 8192 tokens — not enough space",
  "max_tokens: 32768 > context_window: 200000 - input_tokens: 190000 = available_tokens: 10000",
  "This model's maximum context length is 131072 tokens. However, you requested 65536 output tokens and your prompt contains at least 65537 input tokens",
  "This endpoint's maximum context length is 200000 tokens. However, you requested about 205000 tokens (160000 of text input, 40000 of tool input, 5000 in the output).",
  "Model context window is 128k tokens, you requested 256k tokens",
  "Request size exceeds model context window",
  "input length would exceed context budget for this model",
  "Context window exceeded: too many tokens per request.",
  "Context too large",
  "context_overflow",
  "This model supports only 256K context",
  "token exceed 4000",
  "上下文过长",
  "上下文长度超出模型最大限制",
  "超过最大长度限制",
  "请压缩上下文后重试",
];

const OTHERS = [
  "The parameter `max_tokens` specified in the request are not valid: integer above maximum value, expected a value <= 32768, but got 65536",
  "InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 65536]",
  "max_tokens (98304) exceeds model's maximum output tokens (65536)",
  "max_tokens=393216 cannot be greater than max_model_len=max_total_tokens=262144. Please request fewer output tokens.",
  "`max_tokens` must be greater than `thinking.budget_tokens`. Please consult https://docs.claude.com/en/docs/build-with-claude/extended-thinking#max-tokens-and-context-window-size",
  "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  "Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length 383 instead.",
  "The compiled grammar is too large, which would cause performance issues. Simplify your tool schemas or reduce the number of strict tools.",
  "messages.84.content.1.image.source.base64.data: At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels",
  "image exceeds 5 MB maximum",
  "input exceeds maximum file size",
  "Too many tokens per day, please wait before trying again.",
  "Tokens per minute limit exceeded - too many tokens processed",
  "This request exceeds the limit of 30000 tokens per minute",
  "request reached organization TPD rate limit, current: 1506556, limit: 1500000",
  "input token limit exceeded for this minute",
  "Number of request tokens has exceeded your per-model limit",
  "insufficient credits: request size exceeds your current plan limits",
  "usage limit exceeded, try again in 5 minutes",
  "Model context window too small (minimum is 128k tokens)",
  "Invalid 'input[3].name': string does not match pattern.",
  "Unknown parameter: 'input[617]._empty_recovery_synthetic'",
];

const stopFor = (message, status = 400) => serverError({ status, body: { error: { message } } }).stop;

Deno.test("an overflow is known by its parts, and limits on an account, a setting or a field are none", () => {
  const known = "tokens in request more than max tokens allowed";
  assert.deepEqual([known, ...OVERFLOWS].filter((message) => stopFor(message) !== "overflow"), []);
  assert.deepEqual(OTHERS.filter((message) => stopFor(message) !== "provider_error"), []);
});

Deno.test("any subject with any way to say too much is an overflow, until a rate, a quota or a setting is the cause", () => {
  const subjects = ["The prompt", "Your input", "Conversation history", "Request body", "messages", "Token count"];
  const excesses = [
    "is too big",
    "is longer than allowed",
    "goes beyond the context",
    "does not fit in the window",
    "surpasses the size limit",
    "must have at most 32,768 tokens",
    "has 140k tokens, but the model takes 128k",
  ];
  for (const excess of excesses) {
    for (const subject of subjects) {
      const message = `${subject} ${excess}`;
      assert.equal(stopFor(message), "overflow", message);
      assert.equal(stopFor(message, 429), "provider_error", message);
      for (const cause of ["for one minute", "under your monthly quota", "(TPM)", "while the server is busy"]) {
        assert.equal(stopFor(`${message} ${cause}`), "provider_error", `${message} ${cause}`);
      }
    }
    for (const setting of ["max_tokens", "maxOutputTokens", "thinking.budget_tokens", "stop", "tools[2].name"]) {
      assert.equal(stopFor(`${setting} ${excess}`), "provider_error", `${setting} ${excess}`);
    }
  }
});

Deno.test("a server's own failure, a validator's words, and words that it only quotes are no overflow", () => {
  for (
    const [status, message] of [
      [500, "context deadline exceeded"],
      [500, "CUDA out of memory: the size of the input exceeds 2048 MiB"],
      [502, "upstream sent too big header"],
      [500, "maximum call stack size exceeded"],
      [500, "Unexpected token < in JSON at position 1024"],
      [400, "thinking.budget_tokens: Input should be greater than or equal to 1024"],
      [504, "The request took too long"],
      [400, "Value too long: at most 64 characters"],
      [422, `[{"type":"missing","msg":"Field required","input":{"content":"My prompt is too long"}}]`],
    ]
  ) {
    assert.equal(stopFor(message, status), "provider_error", message);
  }
  assert.equal(stopFor("Over the context window. Please try again later", 502), "overflow");
  assert.equal(stopFor("The prompt has more than 8192 tokens", 500), "overflow");
});

Deno.test("in any language, a rejection that gives the prompt's size and a lower window is an overflow", async () => {
  const stopAt = async (tokens, message) => {
    const messages = [{ role: "user", content: "word".repeat(tokens) }];
    return (await ask(() => refusal(400, message), { messages })).error.stop;
  };
  for (const message of ["Eingabe zu lang: 9.412 von höchstens 8.192", "入力 9412 は上限 8000 を超えています"]) {
    assert.equal(await stopAt(9000, message), "overflow");
    assert.equal(await stopAt(900, message), "provider_error");
  }
  assert.equal(await stopAt(9000, "max_tokens 9412 zu groß, höchstens 8192"), "provider_error");
  assert.equal(await stopAt(9000, "Fehler 9412 in Zeile 1207"), "provider_error");
});
