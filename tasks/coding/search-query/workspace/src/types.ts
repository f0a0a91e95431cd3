export const TYPES = ["sofa", "chair", "table", "desk", "bed", "storage", "lamp", "rug"];

export type Clause =
  | { kind: "text"; value: string; negated: boolean }
  | { kind: "field"; field: "brand" | "colour" | "type"; value: string; negated: boolean }
  | { kind: "range"; field: "price" | "year"; min: number | null; max: number | null; negated: boolean };

export interface Listing {
  id: number;
  title: string;
  /** One of TYPES. */
  type: string;
  brand: string | null;
  colour: string | null;
  /** In pence. */
  price: number;
  year: number | null;
}
