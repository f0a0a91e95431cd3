export type Plan = "basic" | "plus" | "trade";
export type Priority = "normal" | "high" | "urgent";

export interface Ticket {
  topic: "delivery" | "damage" | "billing" | "login" | "warranty" | "privacy" | "howto" | "safety";
  channel: "email" | "chat" | "phone";
  plan: Plan;
  /** Two capitals, such as DE, NO (Norway), CH (Switzerland) or GB (Britain). */
  country: string;
  orderCents: number;
  /** How often the customer has been in touch about this, counting this time. */
  contacts: number;
}

export interface Routing {
  queue: string;
  priority: Priority;
}

export interface Claim {
  reason: "changed-mind" | "faulty" | "late" | "wrong-item";
  category: "appliances" | "coffee" | "cookware" | "knives" | "linen";
  plan: Plan;
  /** The day on which the claim is made, counted from delivery. */
  day: number;
  opened: boolean;
  itemCents: number;
  shippingCents: number;
}

export interface Refund {
  cents: number;
  method: "card" | "credit" | "none";
}
