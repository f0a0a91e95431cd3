import { examine } from "../diagnostics/doctor.ts";
import { providerSettingsOf } from "../experiment/provider_settings.ts";
import { withDefaults } from "../experiment/settings.ts";
import { apiOf } from "../models/connect.ts";
import { Provider } from "../models/provider.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, keysFrom, oneModelOf } from "./config.ts";
import { DOCTOR_ATTEMPTS } from "./flags.ts";
import { show } from "./output.ts";
import { narrowScope } from "./scope.ts";

export async function run({ values: { json, ...values }, signal }: Invocation): Promise<number> {
  const config = configOf(values);
  const { setup, endpoint, models } = await oneModelOf(config);
  const settings = { ...providerSettingsOf({ max_attempts: DOCTOR_ATTEMPTS, ...config }, models), max_cost: null };
  const provider = new Provider({ models, settings }, { keys: keysFrom(models, { values, config }), signal });
  narrowScope({ models });
  const checks = await examine(provider, { setup, budget: Math.max(...withDefaults(config).context_budget) });
  signal.throwIfAborted();
  const ok = checks.every(({ ok }) => ok);
  const api = apiOf(endpoint, setup);
  const fixes = checks.flatMap(({ check, fix }) => fix ? [`${check}: ${fix}.`] : []);
  show({
    json,
    data: { version: 1, ...endpoint, api, ok, checks },
    blocks: [
      { heading: endpoint.simulated ? "mock (simulated)" : `${endpoint.model} at ${endpoint.base_url} (${api})` },
      {
        table: [
          ["check", "result", "detail"],
          ...checks.map(({ check, ok, detail }) => [check, ok ? "ok" : "FAULT", detail]),
        ],
        labels: 3,
      },
      ...fixes.length > 0 ? [{ items: fixes }] : [],
    ],
  });
  return ok ? 0 : 1;
}
