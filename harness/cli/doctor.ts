import { examine } from "../diagnostics/doctor.ts";
import { DEFAULT_BUDGET } from "../experiment/arms.ts";
import { providerSettingsOf } from "../experiment/plan.ts";
import { apiOf } from "../models/connect.ts";
import { Provider } from "../models/provider.ts";
import type { Invocation } from "./arguments.ts";
import { backendFrom } from "./config.ts";
import { show } from "./output.ts";
import { narrowScope } from "./scope.ts";

export async function run({ values: { json, ...values }, signal }: Invocation): Promise<number> {
  const { config, endpoint, key } = await backendFrom(values);
  const settings = { ...providerSettingsOf({ max_attempts: 2, ...config }, endpoint), max_cost: null };
  const provider = new Provider({ ...endpoint, settings }, { apiKey: key(), signal });
  narrowScope({ endpoint });
  const checks = await examine(provider, {
    options: config,
    budget: Math.max(...config.context_budget ?? [DEFAULT_BUDGET]),
  });
  signal.throwIfAborted();
  const ok = checks.every(({ ok }) => ok);
  const api = apiOf(endpoint, config);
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
