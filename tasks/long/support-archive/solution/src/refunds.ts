import type { Claim, Refund } from "./types.ts";

function lastDay(claim: Claim): number {
  if (claim.reason === "faulty") return claim.category === "appliances" ? 730 : 365;
  if (claim.reason === "wrong-item") return 90;
  if (claim.reason === "late") return 14;
  return claim.plan === "plus" ? 45 : 30;
}

function amountOf(claim: Claim): number {
  const { reason, category, itemCents, shippingCents } = claim;
  if (claim.day > lastDay(claim)) return 0;
  if (reason === "late") return shippingCents;
  if (reason === "faulty" && claim.day > 365) return Math.ceil(itemCents / 2);
  if (reason !== "changed-mind") return itemCents + shippingCents;
  if (!claim.opened || category === "linen") return itemCents;
  if (category === "coffee") return 0;
  return itemCents - Math.min(2500, Math.floor((itemCents * 12) / 100));
}

export function refund(claim: Claim): Refund {
  const cents = amountOf(claim);
  if (cents === 0) return { cents, method: "none" };
  const credit = claim.plan === "trade"
    ? claim.reason !== "faulty"
    : claim.reason === "changed-mind" && claim.day > 30;
  return { cents, method: credit ? "credit" : "card" };
}
