/** From what the user set to a model that can be called. */
import type { Model } from "../agent/seams.ts";
import { pick, UsageError } from "../input/errors.ts";
import { type Backend, BACKENDS, type ModelOptions } from "./backends.ts";
import { type Handler, openAiModel } from "./client.ts";
import type { Prices } from "./prices.ts";

/** Where requests go. It holds no key, so it can be stored. */
export interface Endpoint {
  readonly backend: string;
  readonly model: string;
  readonly base_url: string;
  readonly simulated: boolean;
  readonly prices: Prices | null;
}

export interface EndpointChoice {
  readonly backend?: string | undefined;
  readonly model?: string | undefined;
  readonly base_url?: string | undefined;
}

export type Environment = (name: string) => string | undefined;

export function endpointOf(choice: EndpointChoice, env: Environment): Endpoint {
  const rows = Object.fromEntries(Object.entries(BACKENDS).map(([name, row]) => [name, { name, row }]));
  const { name, row } = pick(rows, choice.backend ?? "mock", "backend");
  if (row.simulated && choice.base_url) {
    throw new UsageError("The mock backend has no address. Add --backend to say what is at that --base-url");
  }
  const model = choice.model ?? row.model;
  if (!model) throw new UsageError(`The ${name} backend has no default model. Add --model`);
  const url = choice.base_url ?? (row.env && env(`${row.env}_BASE_URL`)) ?? row.baseUrl;
  if (!url) throw new UsageError(`The ${name} backend has no default address. Add --base-url`);
  const prices = Object.hasOwn(row.prices ?? {}, model) ? row.prices![model]! : null;
  return { backend: name, model, base_url: checkedUrl(url), simulated: row.simulated ?? false, prices };
}

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new UsageError("The base URL must start with http:// or https://, such as http://127.0.0.1:8080/v1");
  }
  if (url.username || url.password || url.search) {
    throw new UsageError("The base URL is stored with the results, so it cannot hold a password or a query. Use a key");
  }
  return url.href.replace(/\/(chat\/completions\/?)?$/, "");
}

/** The key to send to `endpoint`, if it takes one. */
export function keyFor(endpoint: Endpoint, env: Environment): string | undefined {
  const row = BACKENDS[endpoint.backend]!;
  const variable = `${row.env}_API_KEY`;
  const key = row.env && env(variable);
  if (!key && row.needsKey) {
    throw new UsageError(
      `The ${endpoint.backend} backend needs a key, and ${variable} is not set.\n` +
        `Set it in the environment, or put ${variable}=... in a file named .env in this folder`,
    );
  }
  if (key && !/^[\x21-\x7e]+$/.test(key)) {
    throw new UsageError(`${variable} holds a space or an odd character. Copy it again`);
  }
  return key;
}

export interface Connection {
  readonly apiKey?: string | undefined;
  readonly stallMs?: number;
  /** Answers in place of the network. */
  readonly handler?: Handler;
}

export function connect(endpoint: Endpoint, options: ModelOptions, connection: Connection): Model {
  const row: Backend = BACKENDS[endpoint.backend]!;
  const { thinking, reasoning_effort, temperature, max_output } = options;
  const maxOutputField = "max_tokens";
  const set = Object.entries({ reasoning_effort, temperature, [maxOutputField]: max_output });
  return openAiModel({
    baseUrl: endpoint.base_url,
    model: endpoint.model,
    apiKey: connection.apiKey,
    body: {
      ...(thinking === undefined ? {} : row.thinking(thinking)),
      ...Object.fromEntries(set.filter(([, value]) => value !== undefined)),
    },
    reasoning: row.reasoning,
    maxOutputField,
    stallMs: connection.stallMs ?? 120_000,
    ...(connection.handler ? { handler: connection.handler } : {}),
  });
}
