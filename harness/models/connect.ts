/** From an endpoint and an arm's options to a model that can be called. */
import type { Model } from "../agent/seams.ts";
import { isMapping } from "../input/mappings.ts";
import type { Backend, ModelOptions } from "./backends.ts";
import { httpModel, type ReplyLimits } from "./client.ts";
import { backendOf, type Endpoint } from "./endpoint.ts";
import { withOverflowBySize } from "./faults.ts";
import type { Api, Fields } from "./protocols/protocol.ts";
import { droppingRejectedReasoning } from "./rejected_reasoning.ts";
import type { Handler } from "./transport.ts";

export interface ClientAccess {
  readonly apiKey?: string | undefined;
  readonly stallSeconds?: number | undefined;
  /** Answers in place of the network. */
  readonly handler?: Handler;
}

export const DEFAULT_STALL_SECONDS = 300;
/** A whole reply may take an hour, or this many stall timeouts if that is longer. */
const STALLS_IN_A_REPLY = 12;
/** Twice the 128,000 tokens that most models can write. `max_output` can allow more. */
const MAX_REPLY_CHARACTERS = 1_000_000;

/** How a protocol spells an arm's options. */
interface FieldNames {
  readonly maxOutput: string;
  thinking(on: boolean): Fields;
  effort(effort: string): Fields;
}

function fieldNamesOf(api: Api, row: Backend): FieldNames {
  if (api === "responses") {
    const effort = (effort: string): Fields => ({ reasoning: { effort } });
    return { maxOutput: "max_output_tokens", thinking: (on) => effort(on ? "medium" : "none"), effort };
  }
  if (api === "anthropic") {
    return {
      maxOutput: "max_tokens",
      thinking: (on) => ({ thinking: { type: on ? "adaptive" : "disabled" } }),
      effort: (effort) => ({ output_config: { effort } }),
    };
  }
  const maxOutput = row.maxOutputField ?? "max_tokens";
  return { maxOutput, thinking: row.thinking, effort: (effort) => ({ reasoning_effort: effort }) };
}

export function apiOf(endpoint: Endpoint, options: ModelOptions): Api {
  if (endpoint.simulated) return "chat";
  return options.api ?? backendOf(endpoint).api?.(endpoint.model, options) ?? "chat";
}

export function connect(endpoint: Endpoint, options: ModelOptions, access: ClientAccess): Model {
  const { model } = endpoint;
  const row = backendOf(endpoint);
  const api = apiOf(endpoint, options);
  const names = fieldNamesOf(api, row);
  const isClaude = endpoint.backend === "anthropic" || /claude|^~?anthropic\//i.test(model);
  const marksCache = api === "anthropic" || (isClaude && row.takesCacheControl);
  const client = httpModel({
    api,
    model,
    baseUrl: baseUrlFor(api, endpoint),
    apiKey: access.apiKey,
    handler: access.handler,
    body: { ...api === "chat" && row.defaults?.(model), ...bodyOf(options, { api, names }) },
    maxOutputField: names.maxOutput,
    reasoning: row.reasoning,
    takesStop: !row.lacks?.includes("stop"),
    takesCacheKey: row.takesCacheKey ?? false,
    isClaude,
    cacheControl: marksCache ? { type: "ephemeral", ...options.cache_ttl === "1h" && { ttl: "1h" } } : undefined,
    ...replyLimitsOf(options, access),
  });
  return droppingRejectedReasoning(withOverflowBySize(client));
}

export function baseUrlFor(api: Api, endpoint: Endpoint): string {
  const { baseUrl, paths } = backendOf(endpoint);
  return endpoint.base_url === baseUrl ? baseUrl + (paths?.[api] ?? "") : endpoint.base_url;
}

export function replyLimitsOf(
  options: ModelOptions,
  { stallSeconds = DEFAULT_STALL_SECONDS }: ClientAccess,
): ReplyLimits {
  const stallMs = stallSeconds * 1000;
  return {
    stallMs,
    totalMs: Math.max(3_600_000, STALLS_IN_A_REPLY * stallMs),
    maxCharacters: Math.max(MAX_REPLY_CHARACTERS, 8 * (options.max_output ?? 0)),
  };
}

function bodyOf(options: ModelOptions, { api, names }: { api: Api; names: FieldNames }): Fields {
  const { thinking, reasoning_effort: effort, temperature, max_output: maxOutput, extra_body: extra = {} } = options;
  const own: Fields = {
    ...thinking !== undefined && names.thinking(thinking),
    ...effort && names.effort(effort),
    ...temperature !== undefined && { temperature },
    ...maxOutput && { [names.maxOutput]: maxOutput },
  };
  // `reasoning: { summary: auto }` must not undo the arm's effort.
  if (api === "responses" && isMapping(own.reasoning) && isMapping(extra.reasoning)) {
    return { ...own, ...extra, reasoning: { ...own.reasoning, ...extra.reasoning } };
  }
  return { ...own, ...extra };
}
