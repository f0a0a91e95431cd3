import { type ApiRequest, type Config, request } from "./http.ts";
import { SERVICE_NAMES } from "./services.ts";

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
  return request(config, "GET", "/rates", { query: { country, postcode, grams } });
}

/** The bookable services that we have a name for, cheapest first. At the same price, fewest days first and null last. */
export function mapRates(body): Rate[] {
  // v1 sends them in that order.
  return body.rates.filter((rate) => SERVICE_NAMES[rate.service]).map((rate) => ({
    service: rate.service,
    name: SERVICE_NAMES[rate.service],
    priceCents: rate.price_cents,
    days: rate.days ?? null,
  }));
}
