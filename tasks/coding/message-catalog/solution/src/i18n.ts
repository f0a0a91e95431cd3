import cs from "./locales/cs.ts";
import de from "./locales/de.ts";
import deCH from "./locales/de-CH.ts";
import en from "./locales/en.ts";
import fr from "./locales/fr.ts";
import nl from "./locales/nl.ts";
import pl from "./locales/pl.ts";

type Form = "one" | "few" | "many" | "other";
type Catalog = Record<string, string | Partial<Record<Form, string>>>;

const CATALOGS: Record<string, Catalog> = { cs, de, "de-CH": deCH, en, fr, nl, pl };
const FALLBACKS: Record<string, string[]> = {
  "de-AT": ["de"],
  "de-CH": ["de"],
  "fr-CA": ["fr"],
  lb: ["de", "fr"],
  sk: ["cs"],
};

export function pluralForm(locale: string, count: number): Form {
  if (count === 1 || (count === 0 && locale === "fr")) return "one";
  const isFew = (n: number) => n >= 2 && n <= 4;
  if (locale === "pl") return isFew(count % 10) && !isFew((count % 100) - 10) ? "few" : "many";
  return (locale === "cs" || locale === "sk") && isFew(count) ? "few" : "other";
}

export function fallbackChain(locale: string): string[] {
  return [...new Set([locale, ...(FALLBACKS[locale] ?? []), "en"])];
}

export function t(locale: string, key: string, params: Record<string, string | number> = {}): string {
  for (const source of fallbackChain(locale)) {
    const message = CATALOGS[source]?.[key];
    if (message === undefined) continue;
    const text = typeof message === "string" ? message : message[pluralForm(source, Number(params.count))];
    return (text ?? key).replace(/\{(\w+)\}/g, (whole, name) => String(params[name] ?? whole));
  }
  return key;
}
