export { request } from "./http.ts";
export { buildShipmentRequest, mapShipment } from "./shipments.ts";
export { buildTrackingRequest, mapTracking } from "./tracking.ts";
export { buildRateRequest, mapRates } from "./rates.ts";
export { mapWebhook } from "./webhooks/events.inlet.ts";
