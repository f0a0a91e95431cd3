import { TurnStopped } from "../agent/seams.ts";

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

/** Providers share no code for an overflow, only these words. */
const OVERFLOW =
  /maximum context length|exceeds the context window|context_length_exceeded|prompt is too long|longer than the model's context length|requested token count exceeds|exceeds the available context size/i;
/** llama-server and Ollama give a 500 for a tool call that the model wrote badly. That is the model's failure. */
const BAD_CALL = /Failed to parse (input at pos|tool call)|error parsing tool call/i;
const UNKNOWN_MODEL = /supported API model names|model_not_found|not a valid model/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low/i;

const ADVICE: Readonly<Record<number, string>> = {
  401: "Check the API key",
  402: "Add credit to the account",
  403: "Check what the API key may do",
  404: "Check --base-url and --model",
};

/** Classifies an error that a server sent. `status` is missing when it came inside a stream. */
export function refused(
  { status, message, code, headers }: {
    status?: number | undefined;
    message: string;
    code?: unknown;
    headers?: Headers | undefined;
  },
): TurnStopped {
  const name = typeof code === "string" && code !== "invalid_request_error" ? ` (${code})` : "";
  // Gateways that have already answered 200 put the status in the error's code.
  return faultOf(status ?? (typeof code === "number" ? code : undefined), message + name, headers);
}

function faultOf(status: number | undefined, message: string, headers?: Headers): TurnStopped {
  // First, since it quotes what the model wrote.
  if (BAD_CALL.test(message)) return new TurnStopped("format_error", message);
  if (OVERFLOW.test(message)) return new TurnStopped("overflow", message);
  const advice = NO_CREDIT.test(message) ? ADVICE[402] : ADVICE[status ?? 0];
  if (advice) return new ProviderFault(`${message.replace(/\.$/, "")}. ${advice}`, "halt");
  if (UNKNOWN_MODEL.test(message)) return new ProviderFault(`${message.replace(/\.$/, "")}. Check --model`, "halt");
  const transient = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  return new ProviderFault(message, transient ? "retry" : "give_up", retryAfterMs(headers?.get("retry-after")));
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
