import { mapTracking } from "../src/index.ts";

/** The given codes, grouped by the status that each maps to. Codes are separated by spaces. */
export function byStatus(codes: string): Record<string, string> {
  const groups: Record<string, string> = {};
  for (const code of codes.split(" ")) {
    const { status } = mapTracking({ data: { scans: [{ scan_code: code, occurred_at: 60 }] } });
    groups[status] = groups[status] ? `${groups[status]} ${code}` : code;
  }
  return groups;
}
