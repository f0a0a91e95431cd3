import type { Coupon, Tier } from "./types.ts";

const TIER_PERCENT: Record<Tier, number> = { none: 0, silver: 5, gold: 10, partner: 15 };

/** The cents to take off an order. */
export function discountFor(subtotal: number, tier: Tier, coupon?: Coupon): number {
  let off = Math.floor(subtotal * TIER_PERCENT[tier] / 100);
  if (coupon?.kind === "percent") off += Math.floor(subtotal * coupon.percent / 100);
  if (coupon?.kind === "fixed") off += coupon.cents;
  return off;
}
