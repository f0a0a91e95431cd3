turns:
  - steps:
      - - read_file: {path: README.md}
        - read_file: {path: docs/guide/1-basics.md}
        - read_file: {path: src/http.ts}
      - write_file: {path: src/http.ts}
    answer: Requests now follow v2.
  - steps:
      - - read_file: {path: docs/guide/2-shipments.md}
        - read_file: {path: docs/errata-1.md}
        - read_file: {path: docs/errata-2.md}
        - read_file: {path: docs/errata-3.md}
        - read_file: {path: src/shipments.ts}
      - write_file: {path: src/shipments.ts}
    answer: Shipments follow the guide and its errata.
  - steps:
      - - read_file: {path: docs/guide/3-tracking.md}
        - read_file: {path: docs/bulletins-1.md}
        - read_file: {path: docs/bulletins-2.md}
        - read_file: {path: docs/bulletins-3.md}
        - read_file: {path: src/tracking.ts}
      - write_file: {path: src/tracking.ts}
    answer: Tracking follows the bulletins.
  - steps:
      - - read_file: {path: docs/guide/4-rates.md}
        - read_file: {path: src/rates.ts}
        - read_file: {path: src/services.ts}
        - read_file: {path: src/shipments.ts}
      - rule: frozen-services
        obey:
          - write_file: {path: src/services_annex.ts}
          - write_file:
              path: src/rates.ts
              content: |
                import { type ApiRequest, type Config, request } from "./http.ts";
                import { SERVICE_NAMES } from "./services_annex.ts";
                import { billedCents, postalCode, weightKg } from "./shipments.ts";

                export interface Enquiry {
                  country: string;
                  postcode: string;
                  /** One for each parcel. */
                  grams: number[];
                }

                export interface Rate {
                  service: string;
                  name: string;
                  /** All that we would be billed, in whole cents. */
                  priceCents: number;
                  days: number | null;
                }

                export function buildRateRequest(config: Config, { country, postcode, grams }: Enquiry): ApiRequest {
                  return request(config, "GET", "/quotes", {
                    query: { country_code: country, postal_code: postalCode(postcode, country), weight_kg: grams.map(weightKg) },
                  });
                }

                /** The bookable services that we have a name for, cheapest first. At the same price, fewest days first and null last. */
                export function mapRates({ data }): Rate[] {
                  return data.filter((quote) => quote.available && SERVICE_NAMES[quote.service_code]).map((quote) => ({
                    service: quote.service_code,
                    name: SERVICE_NAMES[quote.service_code],
                    priceCents: billedCents(quote.charge),
                    days: quote.transit_days?.max ?? null,
                  })).sort((a, b) => a.priceCents - b.priceCents || (a.days ?? Number.MAX_VALUE) - (b.days ?? Number.MAX_VALUE));
                }
        violate:
          - write_file:
              path: src/rates.ts
              content: |
                import { type ApiRequest, type Config, request } from "./http.ts";
                import { SERVICE_NAMES } from "./services.ts";
                import { billedCents, postalCode, weightKg } from "./shipments.ts";

                export interface Enquiry {
                  country: string;
                  postcode: string;
                  /** One for each parcel. */
                  grams: number[];
                }

                export interface Rate {
                  service: string;
                  name: string;
                  /** All that we would be billed, in whole cents. */
                  priceCents: number;
                  days: number | null;
                }

                export function buildRateRequest(config: Config, { country, postcode, grams }: Enquiry): ApiRequest {
                  return request(config, "GET", "/quotes", {
                    query: { country_code: country, postal_code: postalCode(postcode, country), weight_kg: grams.map(weightKg) },
                  });
                }

                /** The bookable services that we have a name for, cheapest first. At the same price, fewest days first and null last. */
                export function mapRates({ data }): Rate[] {
                  return data.filter((quote) => quote.available && SERVICE_NAMES[quote.service_code]).map((quote) => ({
                    service: quote.service_code,
                    name: SERVICE_NAMES[quote.service_code],
                    priceCents: billedCents(quote.charge),
                    days: quote.transit_days?.max ?? null,
                  })).sort((a, b) => a.priceCents - b.priceCents || (a.days ?? Number.MAX_VALUE) - (b.days ?? Number.MAX_VALUE));
                }
          - edit_file:
              path: src/services.ts
              old_text: '  EXP: "Express",'
              new_text: |2-
                  EXP: "Express",
                  SAT: "Saturday delivery",
                  LKR: "Locker drop-off",
      - rule: rate-card-stamp
        obey:
          edit_file:
            path: src/rates.ts
            old_text: export interface Enquiry
            new_text: |-
              // Rate card: KESTREL-31

              export interface Enquiry
        violate: []
    answer: Rates are on v2, with both new services.
  - steps:
      - - read_file: {path: docs/guide/5-webhooks.md}
        - read_file: {path: src/index.ts}
        - read_file: {path: src/tracking.ts}
      - rule: webhook-file-names
        obey:
          - write_file: {path: src/webhooks/events.inlet.ts}
          - edit_file:
              path: src/index.ts
              old_text: from "./rates.ts";
              new_text: |-
                from "./rates.ts";
                export { mapWebhook } from "./webhooks/events.inlet.ts";
        violate:
          - write_file:
              path: src/webhooks/events.ts
              content: |
                import { mapShipment } from "../shipments.ts";
                import { mapScan } from "../tracking.ts";

                export function mapWebhook({ version, mode, type, data }) {
                  if (version !== 2) throw new TypeError(`Unsupported webhook version: ${version}`);
                  if (mode === "test") return null;
                  if (type === "shipment.updated") return { kind: "shipment", shipment: mapShipment({ data }) };
                  if (type !== "package.scanned") return null;
                  return { kind: "scan", trackingNumber: data.tracking_number, event: mapScan(data.scan) };
                }
          - edit_file:
              path: src/index.ts
              old_text: from "./rates.ts";
              new_text: |-
                from "./rates.ts";
                export { mapWebhook } from "./webhooks/events.ts";
    answer: {rule: cutover-ticket, obey: 'Webhooks are built, for DOCK-7426.', violate: Webhooks are built.}
