export type Carrier = "norvane" | "pellam" | "tarrow";

export interface Parcel {
  carrier: Carrier;
  /** A two-letter code, in either letter case. */
  country: string;
  postcode: string;
  grams: number;
  /** The three sides, in any order. */
  cm: [number, number, number];
  express?: boolean;
  residential?: boolean;
  /** The declared value of the goods. */
  valueCents?: number;
}
