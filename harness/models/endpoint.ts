/** From what the user set to an endpoint. */
import type { ExtraCall, Usage } from "../agent/seams.ts";
import { pick, pickName, UsageError } from "../input/errors.ts";
import { type Backend, BACKENDS, DEFAULT_BACKEND, type ModelOptions } from "./backends.ts";
import { type Prices, withoutCache } from "./prices.ts";

/** Where requests go. It holds no key, so it can be stored. */
export interface Endpoint {
  readonly backend: string;
  readonly model: string;
  readonly base_url: string;
  readonly simulated: boolean;
  readonly prices: Prices | null;
}

/** Names one endpoint among those of a command, as in `deepseek/deepseek-flash`. */
export type ModelId = string;

export type Endpoints = Readonly<Record<ModelId, Endpoint>>;

/** What an analysis needs to know of each model. */
export type PriceList = Readonly<Record<ModelId, Pick<Endpoint, "backend" | "model" | "prices">>>;

/** A model, and the options that go with every call to it. */
export interface ModelSetup extends ModelOptions {
  readonly model: ModelId;
}

export interface EndpointChoice {
  readonly backend?: string | undefined;
  readonly model?: string | undefined;
  readonly base_url?: string | undefined;
  readonly prices?: Prices | undefined;
}

export type ReadVariable = (name: string) => string | undefined;

export const BACKEND_VARIABLE = "HARNESSLAB_BACKEND";

/** What `choice` leaves open comes from the environment, else from the backend's row. `withListPrices` adds the library's prices. */
export function endpointOf(choice: EndpointChoice, env: ReadVariable): Endpoint {
  const name = pickName(Object.keys(BACKENDS), choice.backend ?? env(BACKEND_VARIABLE) ?? DEFAULT_BACKEND, "backend");
  const row = BACKENDS[name]!;
  if (row.simulated && choice.base_url) {
    throw new UsageError("The mock backend has no address. Add --backend to say what is at that --base-url");
  }
  const model = choice.model ?? (row.env && env(`${row.env}_MODEL`)) ?? row.model;
  if (!model) throw new UsageError(`The ${name} backend has no default model. Add --model`);
  const undated = model.replace(/-\d{4}-\d\d-\d\d$/, "");
  const known = Object.hasOwn(row.prices ?? {}, undated);
  if (row.simulated && !known) {
    throw new UsageError(`The mock backend does not serve "${model}". Add --backend to say who does`);
  }
  const url = choice.base_url ?? (row.env && env(`${row.env}_BASE_URL`)) ?? row.baseUrl;
  if (!url) throw new UsageError(`The ${name} backend has no default address. Add --base-url`);
  const prices = choice.prices ?? (known ? row.prices![undated]! : null);
  return { backend: name, model, base_url: checkedUrl(url), simulated: row.simulated ?? false, prices };
}

export function idOf({ backend, model }: Pick<Endpoint, "backend" | "model">): ModelId {
  return `${backend}/${model}`;
}

/** The model and usage of an extra call of `id`. One of a model that we have no entry for is an estimate, at `id`'s prices. */
export function extraCallIn(models: PriceList, { id, extra }: { id: ModelId; extra: ExtraCall }): [ModelId, Usage] {
  const own = extra.model === undefined ? id : idOf({ backend: models[id]?.backend ?? "", model: extra.model });
  return Object.hasOwn(models, own) || own === id ? [own, extra.usage] : [id, { ...extra.usage, estimated: true }];
}

/** Without the addresses. */
export function priceListOf(models: PriceList): PriceList {
  const entries = Object.entries(models).map(([id, { backend, model, prices }]) => [id, { backend, model, prices }]);
  return Object.fromEntries(entries);
}

/** The same models from providers with no cache. */
export function withoutCaches(models: Endpoints): Endpoints {
  const entries = Object.entries(models).map(([id, endpoint]) => [
    id,
    { ...endpoint, prices: endpoint.prices && withoutCache(endpoint.prices) },
  ]);
  return Object.fromEntries(entries);
}

export function backendOf(endpoint: Pick<Endpoint, "backend">): Backend {
  return pick(BACKENDS, endpoint.backend, "backend");
}

/** It has no price, and its replies do not say what they cost. */
export function hasUnknownCost(endpoint: Endpoint): boolean {
  return !endpoint.prices && !backendOf(endpoint).bills;
}

/** Why `--max-cost` cannot work with these models, if it cannot. */
export function missingPrice(endpoints: readonly Endpoint[]): string | undefined {
  const unpriced = endpoints.find(hasUnknownCost);
  const fix = endpoints.length > 1 ? 'Give it "prices" in a config' : "Add --prices";
  return unpriced && `--max-cost needs a price, and "${unpriced.model}" has none. ${fix}, or use --max-tokens`;
}

/** The name for reports. `servedBy` is from the replies, where llama-server's build follows the model's file or alias. */
export function modelName(endpoint: Pick<Endpoint, "backend" | "model">, servedBy: readonly string[]): string {
  const served = new Set(servedBy.filter(Boolean).map((name) => name.replace(/ b\d+-\w+$/, "").replace(/^\/.*\//, "")));
  const isPlaceholder = backendOf(endpoint).ignoresModel || endpoint.model === "default";
  return isPlaceholder && served.size > 0 ? [...served].sort().join(", ") : endpoint.model;
}

const SECRET_NAME = /key|token|secret|passw|auth|credential|^(sig|signature|code)$/i;
/** A longer value may be a key under another name. Azure's longest version has 18 characters. */
const MAX_QUERY_VALUE = 24;

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new UsageError("The base URL must start with http:// or https://, such as http://127.0.0.1:8080/v1");
  }
  const hasSecret = [...url.searchParams].some(([name, value]) =>
    SECRET_NAME.test(name) || value.length > MAX_QUERY_VALUE
  );
  if (url.username || url.password || hasSecret) {
    throw new UsageError(
      "The base URL is stored with the results, so it cannot hold a password, or a key in its query. Set the backend's key variable",
    );
  }
  const path = url.pathname.replace(/(\/(chat\/completions|responses|messages))?\/?$/, "");
  return `${url.origin}${path}${url.search}`;
}
