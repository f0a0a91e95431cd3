import * as i18n from "../src/i18n.ts";
import * as account from "../src/ui/account.ts";
import * as cart from "../src/ui/cart.ts";

export const forms = (locale: string, counts: number[]) => counts.map((count) => i18n.pluralForm(locale, count));

export const chains = (locales: string[]) => locales.map((locale) => i18n.fallbackChain(locale));

export const baskets = (locale: string, counts: number[]) => counts.map((count) => cart.cartSummary(locale, count));

export const accountPage = (locale: string, name: string, orders: number) => [
  account.greeting(locale, name),
  account.openOrders(locale, orders),
  account.signOutLabel(locale),
];

export const promo = (locales: string[]) => ({
  exported: "promoBanner" in cart,
  texts: locales.map((locale) => i18n.t(locale, "cart.promo")),
});
