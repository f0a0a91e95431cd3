/** The settings whose defaults depend on the models in use. */
import { UsageError } from "../input/errors.ts";
import { backendOf, type Endpoints, hasUnknownCost, missingPrice } from "../models/endpoint.ts";
import type { ProviderSettings } from "../models/provider.ts";
import { type Config, DEFAULT_CONCURRENCY, DEFAULT_LIMITS_BY_PRICE, withDefaults } from "./settings.ts";

export function providerSettingsOf(config: Config, models: Endpoints): ProviderSettings {
  const { seed, mock_rule_loss, mock_slip, max_attempts, retry_delay, stall_timeout } = withDefaults(config);
  const endpoints = Object.values(models);
  const unpriced = endpoints.filter(hasUnknownCost);
  requirePricesFor(config, models);
  const paysByPrice = endpoints.some((endpoint) => !endpoint.simulated && !unpriced.includes(endpoint));
  const paysUnknown = unpriced.some((endpoint) => backendOf(endpoint).hosted);
  return {
    seed,
    mock_rule_loss,
    mock_slip,
    max_cost: config.max_cost ?? (paysByPrice ? DEFAULT_LIMITS_BY_PRICE.max_cost : null),
    max_tokens: config.max_tokens ?? (paysUnknown ? DEFAULT_LIMITS_BY_PRICE.max_tokens : null),
    max_attempts,
    retry_delay,
    stall_timeout,
  };
}

export function requirePricesFor({ max_cost }: Config, models: Endpoints): void {
  const fault = max_cost && missingPrice(Object.values(models));
  if (fault) throw new UsageError(fault);
}

export function concurrencyOf(config: Config, models: Endpoints): number {
  const isHosted = Object.values(models).every((endpoint) => endpoint.simulated || backendOf(endpoint).hosted);
  return config.concurrency ?? (isHosted ? DEFAULT_CONCURRENCY.hosted : DEFAULT_CONCURRENCY.ownServer);
}

/** Makes an experiment's nonces its own. The mock's is the seed, so that its runs can be repeated. */
export function saltOf(config: Config, { simulated }: { simulated: boolean }): string {
  return simulated ? String(withDefaults(config).seed) : crypto.randomUUID();
}
