import { CURRENCIES } from "./currencies.ts";
import { ADDED_CURRENCIES } from "./tillbook.ts";

/** `amount` is in the currency's smallest unit. */
export function formatMoney(amount: number, code: string): string {
  const currency = CURRENCIES[code] ?? ADDED_CURRENCIES[code];
  if (!currency) throw new RangeError(`Unknown currency ${code}`);
  const digits = (Math.abs(amount) / 10 ** currency.decimals).toFixed(currency.decimals);
  return `${amount < 0 ? "-" : ""}${currency.prefix}${digits}`;
}
