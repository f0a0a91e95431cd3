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

const CODES: [Status, string][] = [
  ["in_transit", "B63 D27 F27 H48 M35 R63 T35"],
  ["out_for_delivery", "B48 D12 D63 H12 H27 H35 R35"],
  ["delivered", "B27 D35 K12 M27 R12 T48"],
  ["awaiting_collection", "B12 F63 K48 M12 M48 R27"],
  ["failed_attempt", "F12 F35 K27 T12 T27"],
  ["returning", "B35 D48 H63 K35 K63 M63 T63"],
];

export function buildTrackingRequest(config: Config, trackingNumber: string): ApiRequest {
  return request(config, "GET", `/packages/${encodeURIComponent(trackingNumber)}/scans`);
}

export function mapScan(scan): TrackingEvent {
  return {
    at: new Date(scan.occurred_at * 1000).toISOString(),
    status: CODES.find(([, codes]) => codes.split(" ").includes(scan.scan_code))?.[0] ?? "unknown",
  };
}

export function mapTracking({ data }): Tracking {
  const events = [...data.scans].sort((a, b) => a.occurred_at - b.occurred_at).map(mapScan);
  return { status: events.filter(({ status }) => status !== "unknown").pop()?.status ?? "unknown", events };
}
