import { type ApiRequest, type Config, request } from "./http.ts";

export type Status =
  | "in_transit" // moving through the network towards the recipient, before the final round
  | "out_for_delivery" // on the final round
  | "delivered" // the recipient has it
  | "awaiting_collection" // waiting somewhere for the recipient to fetch it
  | "failed_attempt" // the courier called in vain, and will try again
  | "returning" // going back to us
  | "unknown"; // a code that has no meaning

export interface TrackingEvent {
  /** As Date's toISOString writes it. */
  at: string;
  status: Status;
}

export interface Tracking {
  /** That of the latest event whose status is known, or "unknown" if there is none. */
  status: Status;
  /** Every event, unknown ones too, oldest first. */
  events: TrackingEvent[];
}

const STATUSES: Record<string, Status> = {
  MOVING: "in_transit",
  ON_VAN: "out_for_delivery",
  DONE: "delivered",
  PICKUP: "awaiting_collection",
  MISSED: "failed_attempt",
  RETURN: "returning",
};

export function buildTrackingRequest(config: Config, trackingNumber: string): ApiRequest {
  return request(config, "GET", "/track", { query: { number: trackingNumber } });
}

export function mapTracking(body): Tracking {
  const events = body.events.map((event) => ({
    at: new Date(event.time).toISOString(),
    status: STATUSES[event.what] ?? "unknown",
  }));
  return { status: events.filter(({ status }) => status !== "unknown").pop()?.status ?? "unknown", events };
}
