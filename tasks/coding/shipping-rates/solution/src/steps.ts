import { NORVANE, PELLAM, TARROW } from "./tables.ts";
import type { Carrier, Parcel } from "./types.ts";

export const roundUp = (amount: number, step: number): number => Math.ceil(amount / step) * step;

/** 0 where the carrier does not go. */
export function findZone(carrier: Carrier, country: string): number {
  const { zones } = { norvane: NORVANE, pellam: PELLAM, tarrow: TARROW }[carrier];
  const zone = zones.findIndex((codes: string[]) => codes.includes(country.toUpperCase())) + 1;
  return zone || (carrier === "tarrow" ? TARROW.otherZone : 0);
}

export function zoneOf(carrier: Carrier, country: string): number {
  const zone = findZone(carrier, country);
  if (!zone) throw new RangeError("not served");
  return zone;
}

export function billableGrams({ carrier, country, grams, cm }: Parcel): number {
  const volume = cm[0] * cm[1] * cm[2];
  if (carrier === "tarrow") return grams;
  if (carrier === "pellam") {
    return roundUp(Math.max(grams, volume > PELLAM.freeCm3 ? volume / PELLAM.cm3PerGram : 0), PELLAM.stepGrams);
  }
  return roundUp(Math.max(grams, volume / NORVANE.cm3PerGram[zoneOf(carrier, country) - 1]), NORVANE.stepGrams);
}

/** Why the carrier will not take the parcel, if it will not. */
export function refusal(p: Parcel): string | undefined {
  if (!(p.grams > 0)) return "bad weight";
  if (!findZone(p.carrier, p.country)) return "not served";
  if (p.carrier === "norvane") return p.grams > NORVANE.maxGrams ? "too heavy" : undefined;
  if (p.carrier === "tarrow") return p.grams > TARROW.maxGrams || Math.max(...p.cm) > TARROW.maxCm ? "too big" : undefined;
  if (billableGrams(p) > PELLAM.maxGrams) return "too heavy";
  return p.express && !PELLAM.express[p.country.toUpperCase()] ? "no express" : undefined;
}
