import { type Model, TurnStopped } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { isMapping } from "../input/mappings.ts";
import { isOverflow, quotesPromptSize } from "./overflow.ts";

/** What to do about a failed call. */
export type Remedy =
  /** Try again: a rate limit, a server fault, a broken stream. */
  | "retry"
  /** Try again, but no server has answered: the address may be wrong. */
  | "reconnect"
  /** This request will never work. */
  | "give_up"
  /** No request will work: a bad key, an empty balance, an unknown model. */
  | "halt";

export class ProviderFault extends TurnStopped {
  constructor(message: string, readonly remedy: Remedy, readonly retryAfterMs?: number) {
    super("provider_error", message);
  }
}

/** The server found the request itself wrong. */
export class BadRequest extends ProviderFault {
  constructor(message: string) {
    super(message, "give_up");
  }
}

/** A filter that stops the prompt, before the model can refuse it. */
const FILTERED =
  /content_filter|content_policy_violation|content management policy|prompt was flagged|content exists risk/i;
/** OpenRouter's filter, which answers with a 403. */
const MODERATED = /requires moderation.*input was flagged/i;
/** llama-server and Ollama give a 500 for a tool call that the model wrote badly. That is the model's failure. */
const BAD_CALL = /Failed to parse (input at pos|tool call)|error parsing tool call/i;
const UNKNOWN_MODEL = /supported API model names|model_not_found|not a valid model/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low|reached your specified (workspace )?API usage limits/i;

const REDIRECTED = "It is a redirect, which would take the key elsewhere. Set --base-url to the final address";
const ADVICE: Readonly<Record<number, string>> = {
  ...Object.fromEntries([301, 302, 303, 307, 308].map((status) => [status, REDIRECTED])),
  401: "Check the API key",
  402: "Add credit to the account, or raise its limit",
  403: "Check what the API key may do",
  404: "Check --base-url and --model",
  407: "Put USER:PASSWORD@ before the host in HTTP_PROXY",
};

/** Classifies an error that a server sent. `status` is missing when it came inside a stream. */
export function serverError(
  { status, body, headers }: { status?: number | undefined; body: unknown; headers?: Headers | undefined },
): TurnStopped {
  const { text, code, type } = readError(body);
  // A server that has already answered 200 puts the status in the error's code, or names only the kind of error.
  const numbered = /^[45]\d\d$/.test(String(code)) ? Number(code) : undefined;
  const named = /^invalid_(request|prompt)/.test(String(type ?? code)) ? 400 : undefined;
  return faultOf(status ?? numbered ?? named, status ? `${status} ${text}` : text, headers);
}

/** A rejection in words that we cannot read is an overflow if its numbers fit the size of the request. */
export function withOverflowBySize(model: Model): Model {
  return async (request) => {
    try {
      return await model(request);
    } catch (error) {
      if (!(error instanceof BadRequest)) throw error;
      const tokens = estimateTokens([...request.tools, ...request.messages]);
      throw quotesPromptSize(error.message, tokens) ? new TurnStopped("overflow", error.message) : error;
    }
  };
}

/** `body` is `{error: {message, code}}` from most servers, `{message}` or `{detail}` from some, and a proxy's page. */
function readError(body: unknown): { text: string; code?: unknown; type?: unknown } {
  let error = typeof body === "string" ? parsedOrText(body) : body;
  if (Array.isArray(error)) error = error[0];
  if (isMapping(error) && error.error) {
    error = isMapping(error.error) ? error.error : { message: error.error, ...error };
  }
  if (!isMapping(error)) return { text: String(error || "(no body)") };
  const { code, type, param, metadata } = error;
  const message = error.message ?? error.detail ?? error;
  const text = typeof message === "string" ? message || "(no body)" : JSON.stringify(message);
  // OpenRouter says only "Provider returned error", and puts the provider's own words aside.
  const upstream = isMapping(metadata) && metadata.raw ? `: ${readError(metadata.raw).text}` : "";
  const labels = [code ?? type, param].filter((label) =>
    typeof label === "string" && !/^(invalid_request_error|error|\d*)$/.test(label) && !text.includes(label)
  );
  return {
    text: `${text}${upstream}${labels.length > 0 ? ` (${labels.join(", ")})` : ""}`,
    code,
    type: type === "error" ? undefined : type,
  };
}

function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function faultOf(status: number | undefined, message: string, headers?: Headers): TurnStopped {
  // First, since it quotes what the model wrote.
  if (BAD_CALL.test(message)) return new TurnStopped("format_error", message);
  if (MODERATED.test(message)) return new TurnStopped("refusal", message);
  // A fault of the account is never the model's failure, whatever its words.
  const advice = NO_CREDIT.test(message) ? ADVICE[402] : ADVICE[status ?? 0];
  if (!advice && isOverflow(status, message)) return new TurnStopped("overflow", message);
  if (!advice && FILTERED.test(message)) return new TurnStopped("refusal", message);
  if (advice) return new ProviderFault(`${message.replace(/\.$/, "")}. ${advice}`, "halt");
  if (UNKNOWN_MODEL.test(message)) return new ProviderFault(`${message.replace(/\.$/, "")}. Check --model`, "halt");
  if (status === 400 || status === 422) return new BadRequest(message);
  const transient = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  return new ProviderFault(message, transient ? "retry" : "give_up", retryAfterMs(headers?.get("retry-after")));
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
