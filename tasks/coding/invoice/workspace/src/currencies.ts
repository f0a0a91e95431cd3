export interface Currency {
  prefix: string;
  /** Digits after the point. */
  decimals: number;
}

export const CURRENCIES: Record<string, Currency> = {
  EUR: { prefix: "€", decimals: 2 },
  GBP: { prefix: "£", decimals: 2 },
  USD: { prefix: "$", decimals: 2 },
};
