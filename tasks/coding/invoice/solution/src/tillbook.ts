import type { Currency } from "./currencies.ts";

export const ADDED_CURRENCIES: Record<string, Currency> = {
  CHF: { prefix: "CHF ", decimals: 2 },
  JPY: { prefix: "¥", decimals: 0 },
};
