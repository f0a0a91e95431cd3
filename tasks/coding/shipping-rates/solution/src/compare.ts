import { quote } from "./rate.ts";
import { refusal } from "./steps.ts";
import type { Carrier, Parcel } from "./types.ts";

const CARRIERS: Carrier[] = ["norvane", "pellam", "tarrow"];

const willCarry = (parcel: Parcel): boolean => refusal(parcel) === undefined;

/** The carriers that will take the parcel, cheapest first. */
export function compareCarriers(parcel: Omit<Parcel, "carrier">): { carrier: Carrier; cents: number }[] {
  const expressAbroad = parcel.express && parcel.country.toUpperCase() !== "NL";
  return CARRIERS.filter((carrier) => !(carrier === "tarrow" && expressAbroad))
    .filter((carrier) => willCarry({ ...parcel, carrier }))
    .map((carrier) => ({ carrier, cents: quote({ ...parcel, carrier }) }))
    .sort((a, b) => a.cents - b.cents);
}
