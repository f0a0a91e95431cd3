/** Format version 1 has one model, which its arms, calls and records do not name. These add it as they are read. */
import type { Usage } from "../agent/seams.ts";
import type { ChargeKind } from "../analysis/cost.ts";
import type { Plan } from "../experiment/plan.ts";
import { type Endpoint, idOf } from "../models/endpoint.ts";
import { type EpisodeRecord, repriceRecord } from "./record.ts";

export function upgradePlan(plan: Plan): Plan {
  if (plan.models) return plan;
  const { backend, model, base_url, simulated, prices } = plan as Plan & Endpoint;
  const id = idOf({ backend, model });
  return {
    ...plan,
    models: { [id]: { backend, model, base_url, simulated, prices } },
    arms: plan.arms.map((arm) => ({ ...arm, model: id })),
  };
}

export function upgradeRecord(record: EpisodeRecord, plan: Plan): EpisodeRecord {
  if (record.charges) return record;
  const { model } = plan.arms[0]!;
  const usages: [ChargeKind, Usage | undefined][] = [
    ["arm", record.usage],
    ["measurement", record.probe_usage],
    ["abandoned", record.abandoned_usage],
    ["failed", record.failed_usage],
  ];
  const charges = usages.flatMap(([kind, usage]) =>
    usage ? [{ model, kind, usage, cost_usd: null, served_by: kind === "arm" ? record.served_by : [] }] : []
  );
  const breaks = record.cache_breaks.map((item) => ({ ...item, model, overhead_model: model }));
  return repriceRecord({ ...record, charges, cache_breaks: breaks }, plan.models);
}
