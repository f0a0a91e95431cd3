import { roundCents } from "./money.ts";
import type { Coupon, Tier } from "./types.ts";

const TIER_PERCENT: Record<Tier, number> = { none: 0, silver: 5, gold: 11, partner: 15 };
const SILVER_FLOOR = 12000;

/** The cents to take off an order. */
export function discountFor(subtotal: number, tier: Tier, coupon?: Coupon): number {
  if (subtotal <= 0) return 0;
  const usable = tier === "partner" ? undefined : coupon;
  const membership = tier === "silver" && subtotal < SILVER_FLOOR ? 0 : TIER_PERCENT[tier];
  const percent = Math.max(membership, usable?.kind === "percent" ? usable.percent : 0);
  return Math.min(subtotal, roundCents(subtotal * percent / 100) + (usable?.kind === "fixed" ? usable.cents : 0));
}
