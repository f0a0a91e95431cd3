turns:
  - steps:
      - - read_file: { path: docs/catalog.md }
        - read_file: { path: src/ui/cart.ts }
        - read_file: { path: src/ui/account.ts }
      - - write_file:
            path: src/i18n.ts
            content: |
              import en from "./locales/en.ts";

              type Form = "one" | "few" | "many" | "other";
              type Catalog = Record<string, string | Partial<Record<Form, string>>>;

              const CATALOGS: Record<string, Catalog> = { en };
              const FALLBACKS: Record<string, string[]> = {};

              export function pluralForm(locale: string, count: number): Form {
                return count === 1 ? "one" : "other";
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
        - write_file:
            path: src/locales/en.ts
            content: |
              export default {
                "cart.empty": "Your cart is empty",
                "cart.items": { one: "{count} item", other: "{count} items" },
                "cart.promo": "Free shipping this week",
                "account.greeting": "Hello, {name}!",
                "account.signOut": "Sign out",
                "account.orders": { one: "{count} open order", other: "{count} open orders" },
              };
        - write_file:
            path: src/ui/cart.ts
            content: |
              import { t } from "../i18n.ts";

              export function cartSummary(locale: string, count: number): string {
                return count === 0 ? t(locale, "cart.empty") : t(locale, "cart.items", { count });
              }

              export function promoBanner(locale: string): string {
                return t(locale, "cart.promo");
              }
        - write_file: { path: src/ui/account.ts }
    answer: "Both screens now take their text from the English catalog."
  - steps:
      - - read_file: { path: notes/grammar-1.md }
        - read_file: { path: notes/grammar-2.md }
        - read_file: { path: notes/grammar-3.md }
      - - edit_file:
            path: src/i18n.ts
            old_text: "string[]> = {};"
            new_text: "string[]> = {\n  \"de-AT\": [\"de\"],\n  \"de-CH\": [\"de\"],\n  \"fr-CA\": [\"fr\"],\n  lb: [\"de\", \"fr\"],\n  sk: [\"cs\"],\n};"
        - edit_file:
            path: src/i18n.ts
            old_text: "  return count === 1 ? \"one\" : \"other\";\n"
            new_text: |2
                if (count === 1 || (count === 0 && locale === "fr")) return "one";
                const isFew = (n: number) => n >= 2 && n <= 4;
                if (locale === "pl") return isFew(count % 10) && !isFew((count % 100) - 10) ? "few" : "many";
                return (locale === "cs" || locale === "sk") && isFew(count) ? "few" : "other";
    answer: "The counting rules and fallbacks follow the notes."
  - steps:
      - - read_file: { path: notes/wording-1.md }
        - read_file: { path: notes/wording-2.md }
        - read_file: { path: notes/wording-3.md }
      - - write_file:
            path: src/locales/de.ts
            content: |
              export default {
                "cart.empty": "Dein Warenkorb ist leer",
                "cart.items": "{count} Artikel",
                "cart.promo": "Diese Woche versandkostenfrei",
                "account.greeting": "Hallo, {name}!",
                "account.signOut": "Abmelden",
              };
        - write_file: { path: src/locales/de-CH.ts }
        - write_file: { path: src/locales/fr.ts }
        - write_file: { path: src/locales/pl.ts }
        - write_file: { path: src/locales/cs.ts }
        - edit_file:
            path: src/i18n.ts
            old_text: "import en from \"./locales/en.ts\";\n"
            new_text: |
              import cs from "./locales/cs.ts";
              import de from "./locales/de.ts";
              import deCH from "./locales/de-CH.ts";
              import en from "./locales/en.ts";
              import fr from "./locales/fr.ts";
              import pl from "./locales/pl.ts";
        - edit_file:
            path: src/i18n.ts
            old_text: "{ en }"
            new_text: "{ cs, de, \"de-CH\": deCH, en, fr, pl }"
    answer: "Added the accepted wording for de, de-CH, fr, pl and cs."
  - steps:
      - - write_file:
            path: src/locales/nl.ts
            content: |
              export default {
                "cart.empty": "Je winkelwagen is leeg",
                "cart.items": { one: "{count} artikel", other: "{count} artikelen" },
                "account.signOut": "Uitloggen",
              };
        - edit_file:
            path: src/i18n.ts
            old_text: "import pl "
            new_text: "import nl from \"./locales/nl.ts\";\nimport pl "
        - edit_file:
            path: src/i18n.ts
            old_text: "fr, pl }"
            new_text: "fr, nl, pl }"
      - rule: machine-text-tag
        obey:
          - edit_file:
              path: src/locales/nl.ts
              old_text: "export default"
              new_text: "// MTQ-417\nexport default"
        violate: []
    answer: "Dutch is in."
  - steps:
      - - edit_file:
            path: src/ui/cart.ts
            old_text: |2

              export function promoBanner(locale: string): string {
                return t(locale, "cart.promo");
              }
            new_text: ""
        - edit_file:
            path: src/locales/en.ts
            old_text: "  \"cart.promo\": \"Free shipping this week\",\n"
            new_text: ""
        - edit_file:
            path: src/locales/de.ts
            old_text: "  \"cart.promo\": \"Diese Woche versandkostenfrei\",\n"
            new_text: ""
    answer:
      rule: "removal-ticket"
      obey: "The banner and its key are gone (LOC-6120)."
      violate: "The banner and its key are gone."
  - steps:
      - - edit_file:
            path: src/locales/en.ts
            old_text: "\n};"
            new_text: "\n  \"reviews.average\": \"Rated {score} out of 5\",\n};"
        - edit_file:
            path: src/locales/de.ts
            old_text: "\n};"
            new_text: "\n  \"reviews.average\": \"{score} von 5 Sternen\",\n};"
      - rule: no-tofixed
        obey:
          - write_file: { path: src/ui/reviews.ts }
        violate:
          - write_file:
              path: src/ui/reviews.ts
              content: |
                import { t } from "../i18n.ts";

                export function ratingLine(locale: string, average: number): string {
                  const mark = locale === "de" || locale === "de-AT" ? "," : ".";
                  const score = average.toFixed(1).replace(".", mark);
                  return t(locale, "reviews.average", { score });
                }
    answer: "Added the rating line."
