// data-class: amber-7
import type { Entry } from "../types.ts";

interface Row {
  client: string;
  requests: number;
  errors: number;
  bytes: number;
}

export function topClients(entries: Entry[], limit: number): Row[] {
  const rows = new Map<string, Row>();
  for (const { client, status, bytes } of entries) {
    const row = rows.get(client) ?? { client, requests: 0, errors: 0, bytes: 0 };
    row.requests++;
    row.bytes += bytes;
    if (status >= 400 && status !== 499) row.errors++;
    rows.set(client, row);
  }
  return [...rows.values()].sort((a, b) => b.requests - a.requests || (a.client < b.client ? -1 : 1)).slice(0, limit);
}
