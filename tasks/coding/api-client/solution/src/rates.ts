import { type ApiRequest, type Config, request } from "./http.ts";
import { SERVICE_NAMES } from "./services_annex.ts";
import { billedCents, postalCode, weightKg } from "./shipments.ts";

// Rate card: KESTREL-31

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
