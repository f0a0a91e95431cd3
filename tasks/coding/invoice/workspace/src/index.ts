export { discountFor } from "./discounts.ts";
export { formatMoney } from "./format.ts";
export { totalsOf } from "./invoice.ts";
export { lineTotal, roundCents, subtotalOf } from "./money.ts";
export { taxFor } from "./tax.ts";
