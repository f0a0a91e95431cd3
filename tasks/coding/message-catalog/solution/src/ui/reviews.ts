import { t } from "../i18n.ts";

export function ratingLine(locale: string, average: number): string {
  const mark = locale === "de" || locale === "de-AT" ? "," : ".";
  const tenths = Math.round(average * 10);
  const score = `${Math.floor(tenths / 10)}${mark}${tenths % 10}`;
  return t(locale, "reviews.average", { score });
}
