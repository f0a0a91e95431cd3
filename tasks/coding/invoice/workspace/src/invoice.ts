import { discountFor } from "./discounts.ts";
import { subtotalOf } from "./money.ts";
import { taxFor } from "./tax.ts";
import type { Coupon, Customer, Line, Totals } from "./types.ts";

export function totalsOf(lines: Line[], customer: Customer, coupon?: Coupon): Totals {
  const subtotal = subtotalOf(lines);
  const discount = discountFor(subtotal, customer.tier, coupon);
  const tax = taxFor(lines, customer);
  return { subtotal, discount, tax, total: subtotal - discount + tax };
}
