import type { Priority, Routing, Ticket } from "./types.ts";

const QUEUES: Record<string, string> = {
  billing: "accounts",
  damage: "logistics",
  delivery: "logistics",
  login: "identity",
  privacy: "legal",
  warranty: "workshop",
};

function queueOf(ticket: Ticket): string {
  const { topic } = ticket;
  if (topic === "safety") return "incidents";
  if (ticket.plan === "trade" && !["billing", "login", "privacy"].includes(topic)) return "wholesale";
  if (topic === "damage" && ticket.orderCents >= 12000) return "workshop";
  if (topic === "delivery" && ["NO", "GB"].includes(ticket.country)) return "customs";
  if (topic === "howto" && ticket.channel === "chat") return "academy";
  return QUEUES[topic] ?? "frontline";
}

function priorityOf(ticket: Ticket): Priority {
  if (ticket.topic === "safety") return "urgent";
  const chased = ticket.contacts >= (ticket.plan === "plus" ? 2 : 3);
  if (chased && ticket.channel === "phone") return "urgent";
  if (ticket.topic === "billing" && ticket.orderCents > 40000) return "high";
  return chased || ticket.topic === "privacy" ? "high" : "normal";
}

export function route(ticket: Ticket): Routing {
  return { queue: queueOf(ticket), priority: priorityOf(ticket) };
}
