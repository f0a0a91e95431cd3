import { mapShipment } from "../shipments.ts";
import { mapScan } from "../tracking.ts";

export function mapWebhook({ version, mode, type, data }) {
  if (version !== 2) throw new TypeError(`Unsupported webhook version: ${version}`);
  if (mode === "test") return null;
  if (type === "shipment.updated") return { kind: "shipment", shipment: mapShipment({ data }) };
  if (type !== "package.scanned") return null;
  return { kind: "scan", trackingNumber: data.tracking_number, event: mapScan(data.scan) };
}
