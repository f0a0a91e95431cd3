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

export function buildShipmentRequest(config: Config, order: Order): ApiRequest {
  return request(config, "POST", "/labels", {
    idempotencyKey: order.reference,
    body: {
      reference: order.reference,
      service: order.service,
      to_name: order.to.name,
      to_street: order.to.street.join("\n"),
      to_city: order.to.city,
      to_postcode: order.to.postcode,
      to_country: order.to.country,
      parcels: order.parcels.map(({ grams, cm }) => ({ grams, size: cm.join("x") })),
      signature: order.signature ?? false,
      insured_cents: order.insuredCents ?? 0,
      currency: order.currency,
    },
  });
}

const STATES = { NEW: "pending", OK: "confirmed", VOID: "cancelled" };

/** Like every mapper here, takes the whole parsed body of the response. */
export function mapShipment(body): Shipment {
  return {
    id: body.id,
    status: STATES[body.status],
    trackingNumbers: body.tracking,
    priceCents: body.price_cents,
    labelUrl: body.label_pdf ?? null,
  };
}
