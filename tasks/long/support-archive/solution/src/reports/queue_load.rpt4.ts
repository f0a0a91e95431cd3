import { route } from "../router.ts";
import type { Ticket } from "../types.ts";

export function queueLoad(tickets: Ticket[]): { queue: string; total: number; urgent: number }[] {
  const rows = new Map<string, { queue: string; total: number; urgent: number }>();
  for (const { queue, priority } of tickets.map(route)) {
    const row = rows.get(queue) ?? { queue, total: 0, urgent: 0 };
    row.total++;
    if (priority === "urgent") row.urgent++;
    rows.set(queue, row);
  }
  return [...rows.values()].sort((a, b) => b.total - a.total || (a.queue < b.queue ? -1 : 1));
}
