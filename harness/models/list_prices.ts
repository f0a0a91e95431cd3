/** List prices from the `@pydantic/genai-prices` package. Its data is a part of it, so nothing is fetched. */
import type { ModelPrice } from "@pydantic/genai-prices";
import { BACKENDS } from "./backends.ts";
import { backendOf, type Endpoint, type Endpoints } from "./endpoint.ts";
import { LOOPBACK } from "./keys.ts";
import type { Prices, Rates } from "./prices.ts";

const SOURCE = "genai-prices 0.1.13";
/** Noon on the day of that release. With one fixed time, a price does not depend on when an experiment starts. */
const RELEASED = new Date("2026-10-15T12:00:00Z");

/** `endpoint` with the list price of its model, unless it has a price. The package is large, so it loads only then. */
export async function withListPrices(endpoint: Endpoint): Promise<Endpoint> {
  const { priceList } = backendOf(endpoint);
  const isOtherProvider = endpoint.backend === "custom" && endpoint.base_url !== "" &&
    !LOOPBACK.includes(new URL(endpoint.base_url).hostname);
  if (endpoint.prices || !(priceList || isOtherProvider)) return endpoint;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const provider = priceList ? { providerId: priceList } : { providerApiUrl: endpoint.base_url };
  const found = calcPrice({}, endpoint.model, { ...provider, timestamp: RELEASED });
  // DeepSeek's list price depends on the time of day, and OpenRouter's on the host that it picks.
  if (!found || ["deepseek", "openrouter"].includes(found.provider.id)) return endpoint;
  return { ...endpoint, prices: pricesOf(found.model_price) };
}

/** A model's name without its provider, region or date, so that one model has one row. */
export function plainModelName(name: string): string {
  return name.split("/").at(-1)!
    .replace(/^([a-z-]+\.)?(anthropic|openai)\./, "")
    .replace(/(?<=claude.*)-v\d+(:\d+)?(?=$|@)|\[\w+\]$/, "")
    .replace(/[-@](\d{8}|\d{4}-\d\d-\d\d)$/, "");
}

/** For a model that is known only by its name, as in a log: its maker's price, or Bedrock's for one of its names. */
export async function listPricesOf(name: string): Promise<Prices | null> {
  const model = plainModelName(name);
  const row = Object.values(BACKENDS).find(({ prices = {}, simulated }) => !simulated && Object.hasOwn(prices, model));
  if (row) return row.prices![model]!;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const exact = name.split("/").at(-1)!;
  const provider = /\banthropic\./.test(exact) && { providerId: "aws" };
  const found = calcPrice({}, exact, { ...provider, timestamp: RELEASED }) ??
    calcPrice({}, model, { timestamp: RELEASED });
  return found ? pricesOf(found.model_price) : null;
}

export async function withAllListPrices(models: Endpoints): Promise<Endpoints> {
  const entries = Object.entries(models).map(async ([id, endpoint]) => [id, await withListPrices(endpoint)]);
  return Object.fromEntries(await Promise.all(entries));
}

function pricesOf(listed: ModelPrice): Prices | null {
  const tiers = Object.values(listed).flatMap((price) => typeof price === "object" ? price.tiers : []);
  const [above, ...higher] = new Set(tiers.map(({ start }) => start));
  const base = ratesAt(listed, 0);
  // No price is better than a wrong one.
  if (!base || higher.length > 0) return null;
  const long = above === undefined ? undefined : { above, ...ratesAt(listed, above + 1)! };
  return { ...base, ...long && { long }, as_of: `${RELEASED.toISOString().slice(0, 10)}, ${SOURCE}` };
}

function ratesAt(listed: ModelPrice, promptTokens: number): Rates | undefined {
  const rate = (price: ModelPrice[string]): number | undefined =>
    typeof price === "object" ? price.tiers.find(({ start }) => promptTokens > start)?.price ?? price.base : price;
  const input = rate(listed.input_mtok);
  const output = rate(listed.output_mtok);
  const written = rate(listed.cache_write_mtok);
  const written1h = rate(listed.cache_write_1h_mtok);
  if (input === undefined || output === undefined) return undefined;
  return {
    input,
    cached: rate(listed.cache_read_mtok) ?? input,
    ...written !== undefined && { written },
    ...written1h !== undefined && { written_1h: written1h },
    output,
  };
}
