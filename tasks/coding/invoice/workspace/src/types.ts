export type Category = "goods" | "food" | "books" | "services" | "shipping";

export interface Line {
  category: Category;
  unit: "each" | "metre" | "hour";
  unitCents: number;
  /** May have a fraction. Negative for a return; hours are never negative. */
  quantity: number;
}

export type Tier = "none" | "silver" | "gold" | "partner";
export type Coupon = { kind: "percent"; percent: number } | { kind: "fixed"; cents: number };

export interface Customer {
  tier: Tier;
  region: "north" | "coast" | "highland" | "islands";
  charity?: "claimed" | "verified";
}

export interface Totals {
  subtotal: number;
  discount: number;
  tax: number;
  total: number;
}
