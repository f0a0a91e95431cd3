import { t } from "../i18n.ts";

export function cartSummary(locale: string, count: number): string {
  return count === 0 ? t(locale, "cart.empty") : t(locale, "cart.items", { count });
}
