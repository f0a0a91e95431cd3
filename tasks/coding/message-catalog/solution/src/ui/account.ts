import { t } from "../i18n.ts";

export function greeting(locale: string, name: string): string {
  return t(locale, "account.greeting", { name });
}

export function signOutLabel(locale: string): string {
  return t(locale, "account.signOut");
}

export function openOrders(locale: string, count: number): string {
  return t(locale, "account.orders", { count });
}
