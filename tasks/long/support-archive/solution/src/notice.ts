import type { Refund } from "./types.ts";

const formatCents = (cents: number): string => (cents / 100).toFixed(2);

export function refundNotice({ cents, method }: Refund): string {
  if (method === "none") return "We are sorry, but no refund is due.";
  return `We have refunded ${formatCents(cents)} ${method === "card" ? "to your card" : "as store credit"}.`;
}
