import { CURRENCIES } from "./currencies.ts";

/** `amount` is in the currency's smallest unit. */
export function formatMoney(amount: number, code: string): string {
  const currency = CURRENCIES[code];
  if (!currency) throw new RangeError(`Unknown currency ${code}`);
  const digits = (Math.abs(amount) / 10 ** currency.decimals).toFixed(currency.decimals);
  return `${amount < 0 ? "-" : ""}${currency.prefix}${digits}`;
}
