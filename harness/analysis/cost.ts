/** Each call is priced here, once, by its own model. Everything else only adds up these dollars. */
import type { Usage } from "../agent/seams.ts";
import { groupBy, total } from "../math/totals.ts";
import { type ModelId, modelName, type PriceList } from "../models/endpoint.ts";
import { addUsage, costOf, NO_USAGE, roundedDollars, withTier } from "../models/prices.ts";
import type { Call, Role, Trajectory } from "../trajectory/trajectory.ts";

/** `arm` is what a setup is judged by. `measurement` is probes and judges. */
export type ChargeKind = "arm" | "measurement" | "failed" | "abandoned";

const KINDS: Readonly<Record<Role, ChargeKind>> = {
  agent: "arm",
  summary: "arm",
  side: "arm",
  subagent: "arm",
  probe: "measurement",
  judge: "measurement",
  failed: "failed",
  abandoned: "abandoned",
};

export interface Spending {
  readonly usage: Usage;
  readonly cost_usd: number | null;
}

/** The calls of one model and one kind, added up. */
export interface Charge extends Spending {
  readonly model: ModelId;
  readonly kind: ChargeKind;
  /** The models and builds that answered, as the provider names them. */
  readonly served_by: readonly string[];
}

/** A call with no reply is free. */
export function chargeFor({ model, role, reply }: Call, { models }: Pick<Trajectory, "models">): Charge {
  const prices = models[model]?.prices ?? null;
  const usage = withTier(reply?.usage ?? NO_USAGE, prices);
  const served_by = reply?.servedBy ? [reply.servedBy] : [];
  return { model, kind: KINDS[role], usage, cost_usd: costOf(usage, prices), served_by };
}

export function chargesOf(trajectory: Trajectory, calls: readonly Call[] = trajectory.calls): Charge[] {
  return mergeCharges(calls.filter(({ reply }) => reply).map((call) => chargeFor(call, trajectory)));
}

/** One charge for each model and kind. */
export function mergeCharges(charges: readonly Charge[]): Charge[] {
  return [...groupBy(charges, ({ model, kind }) => `${kind} ${model}`).values()].map((same) => ({
    model: same[0]!.model,
    kind: same[0]!.kind,
    ...totalOf(same),
    served_by: [...new Set(same.flatMap(({ served_by }) => served_by))],
  }));
}

export function chargesFor(kind: ChargeKind, charges: readonly Charge[]): Charge[] {
  return charges.filter((charge) => charge.kind === kind);
}

/** Where nothing was used, the cost is 0 if one of `models` has a price, and unknown otherwise. */
export function totalOf(parts: readonly Spending[], models: PriceList = {}): Spending {
  const usage = parts.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  const costs = parts.filter(({ usage, cost_usd }) => usage.prompt !== 0 || cost_usd !== null)
    .map(({ cost_usd }) => cost_usd);
  const isPriced = costs.length > 0 || Object.values(models).some(({ prices }) => prices);
  return { usage, cost_usd: isPriced ? roundedDollars(total(costs)) : null };
}

/** `models`, with the name that the replies gave in place of a placeholder. */
export function modelsAsServed(models: PriceList, charges: readonly Charge[]): PriceList {
  const entries = Object.entries(models).map(([id, { backend, model, prices }]) => {
    const servedBy = charges.filter((charge) => charge.model === id).flatMap(({ served_by }) => served_by);
    return [id, { backend, model: modelName({ backend, model }, servedBy), prices }];
  });
  return Object.fromEntries(entries);
}

/** What the same tokens would cost at the prices of `models`. */
export function repriceCharge(charge: Charge, models: PriceList): Charge {
  return { ...charge, cost_usd: costOf(charge.usage, models[charge.model]?.prices ?? null) };
}

/** A sum over logs. Unlike an experiment's, its cost is that of the calls whose cost is known. */
export interface Spent extends Spending {
  readonly calls: number;
  readonly unpriced_calls: number;
}

export type KnownCost = Pick<Spent, "cost_usd" | "unpriced_calls">;

/** A part is one call, or an earlier sum. The cost is `null` if no part has one. */
export function knownCost(parts: readonly (Pick<Spent, "cost_usd"> & Partial<KnownCost>)[]): KnownCost {
  const costs = parts.flatMap(({ cost_usd }) => cost_usd ?? []);
  return {
    cost_usd: costs.length > 0 ? roundedDollars(total(costs)) : null,
    unpriced_calls: total(parts.map(({ cost_usd, unpriced_calls }) => unpriced_calls ?? Number(cost_usd === null)))!,
  };
}

export function spentOn(parts: readonly (Spending & Partial<Spent>)[]): Spent {
  const { prompt, cached, written = 0, output } = totalOf(parts).usage;
  const calls = total(parts.map(({ calls = 1 }) => calls))!;
  return { calls, usage: { prompt, cached, written, output }, ...knownCost(parts) };
}
