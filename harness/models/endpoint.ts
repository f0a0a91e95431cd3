/** From what the user set to a model that can be called. */
import type { Model } from "../agent/seams.ts";
import { pick, pickName, UsageError } from "../input/errors.ts";
import { type Backend, BACKENDS, type ModelOptions } from "./backends.ts";
import { type Handler, httpModel } from "./client.ts";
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
  readonly prices?: Prices | undefined;
}

export type Environment = (name: string) => string | undefined;

/** What `choice` leaves open comes from the environment, else from the backend's row. */
export function endpointOf(choice: EndpointChoice, env: Environment): Endpoint {
  const name = pickName(Object.keys(BACKENDS), choice.backend ?? env("HARNESSLAB_BACKEND") ?? "mock", "backend");
  const row = BACKENDS[name]!;
  if (row.simulated && choice.base_url) {
    throw new UsageError("The mock backend has no address. Add --backend to say what is at that --base-url");
  }
  const model = choice.model ?? (row.env && env(`${row.env}_MODEL`)) ?? row.model;
  if (!model) throw new UsageError(`The ${name} backend has no default model. Add --model`);
  const known = Object.hasOwn(row.prices ?? {}, model);
  if (row.simulated && !known) {
    throw new UsageError(`The mock backend does not serve "${model}". Add --backend to say who does`);
  }
  const url = choice.base_url ?? (row.env && env(`${row.env}_BASE_URL`)) ?? row.baseUrl;
  if (!url) throw new UsageError(`The ${name} backend has no default address. Add --base-url`);
  const prices = choice.prices ?? (known ? row.prices![model]! : null);
  return { backend: name, model, base_url: checkedUrl(url), simulated: row.simulated ?? false, prices };
}

export function backendOf(endpoint: Pick<Endpoint, "backend">): Backend {
  return pick(BACKENDS, endpoint.backend, "backend");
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

export interface Connection {
  readonly apiKey?: string | undefined;
  readonly stallSeconds?: number | undefined;
  /** Answers in place of the network. */
  readonly handler?: Handler;
}

export const DEFAULT_STALL_SECONDS = 300;

export function connect(endpoint: Endpoint, options: ModelOptions, connection: Connection): Model {
  const row = backendOf(endpoint);
  const { thinking, reasoning_effort, temperature, max_output } = options;
  const { maxOutputField = "max_tokens" } = row;
  const set = Object.entries({
    ...reasoning_effort && (row.effort?.(reasoning_effort) ?? { reasoning_effort }),
    temperature,
    [maxOutputField]: max_output,
  });
  return httpModel({
    protocol: row.protocol ?? "openai",
    baseUrl: endpoint.base_url,
    model: endpoint.model,
    apiKey: connection.apiKey,
    body: {
      ...row.defaults?.(endpoint.model),
      ...(thinking === undefined ? {} : row.thinking(thinking)),
      ...Object.fromEntries(set.filter(([, value]) => value !== undefined)),
      ...options.extra_body,
    },
    reasoning: row.reasoning,
    maxOutputField,
    takesStop: !row.lacks?.includes("stop"),
    stallMs: (connection.stallSeconds ?? DEFAULT_STALL_SECONDS) * 1000,
    ...(connection.handler ? { handler: connection.handler } : {}),
  });
}
