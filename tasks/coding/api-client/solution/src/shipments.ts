import { type ApiRequest, type Config, request } from "./http.ts";

export interface Order {
  reference: string;
  service: string;
  to: { name: string; street: string[]; city: string; postcode: string; country: string };
  parcels: { grams: number; cm: [number, number, number] }[];
  signature?: boolean;
  insuredCents?: number;
  currency: string;
}

export interface Shipment {
  id: string;
  status: "pending" | "confirmed" | "cancelled";
  /** In the order of the order's parcels. */
  trackingNumbers: string[];
  /** All that we are billed, in whole cents. */
  priceCents: number;
  /** The PDF label to print, or null if there is none. */
  labelUrl: string | null;
}

export function weightKg(grams: number): string {
  return (Math.max(100, Math.ceil(grams / 50) * 50) / 1000).toFixed(2);
}

export function postalCode(postcode: string, country: string): string {
  return (country === "GB" ? postcode : postcode.replaceAll(" ", "")).toUpperCase();
}

export function billedCents({ amount, tax }): number {
  return Math.round(Number(amount) * 100) + Math.round(Number(tax ?? 0) * 100);
}

export function buildShipmentRequest(config: Config, order: Order): ApiRequest {
  const { to, insuredCents = 0 } = order;
  const lines = to.street.filter((line) => line.trim());
  const insured = insuredCents > 5000;
  return request(config, "POST", "/shipments", {
    idempotencyKey: order.reference,
    body: {
      client_ref: order.reference.slice(0, 24),
      service_code: order.service,
      recipient: {
        name: to.name,
        address_lines: lines.length > 2 ? [lines[0], lines.slice(1).join(", ")] : lines,
        locality: to.city,
        postal_code: postalCode(to.postcode, to.country),
        country_code: to.country,
      },
      packages: order.parcels.map(({ grams, cm }) => {
        const [length, width, height] = cm.map(Math.ceil).sort((a, b) => b - a);
        return { weight_kg: weightKg(grams), dimensions_cm: { length, width, height } };
      }),
      options: order.signature || insured ? ["signature"] : undefined,
      insurance: insured ? { amount: (insuredCents / 100).toFixed(2), currency: order.currency } : undefined,
    },
  });
}

const STATES = { queued: "pending", held: "pending", booked: "confirmed", voided: "cancelled", expired: "cancelled" };

/** Like every mapper here, takes the whole parsed body of the response. */
export function mapShipment({ data }): Shipment {
  const label = data.documents.find(({ kind, format, superseded }) => kind === "label" && format === "pdf" && !superseded);
  return {
    id: data.shipment_id,
    status: STATES[data.state],
    trackingNumbers: [...data.packages].sort((a, b) => a.sequence - b.sequence).map((item) => item.tracking_number),
    priceCents: billedCents(data.charge),
    labelUrl: label?.url ?? null,
  };
}
