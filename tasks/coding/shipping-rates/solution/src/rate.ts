import { billableGrams, refusal, roundUp, zoneOf } from "./steps.ts";
import { NORVANE, PELLAM, TARROW } from "./tables.ts";
import type { Parcel } from "./types.ts";

/** In each of these, `column` is the zone less one. */
function norvane(p: Parcel, column: number, grams: number): number {
  const { first, firstGrams, perStep, stepGrams, expressFactor, long, fuelPercent, home, cover } = NORVANE;
  const base = first[column] + (Math.max(0, grams - firstGrams) / stepGrams) * perStep[column];
  const carriage = p.express ? Math.round(base * expressFactor) : base;
  const handling = Math.max(...p.cm) >= long.cm ? long.fee : 0;
  const fuel = Math.round(((carriage + handling) * fuelPercent) / 100);
  const value = p.valueCents ?? 0;
  const insured = value > cover.above ? Math.max(cover.least, Math.ceil((value * cover.percent) / 100)) : 0;
  return carriage + handling + fuel + (p.residential && !p.express ? home : 0) + insured;
}

function pellam(p: Parcel, column: number, grams: number): number {
  const { bands, perStep, stepGrams, islands, express, home, fuelPercent, cover } = PELLAM;
  const country = p.country.toUpperCase();
  const band = bands.find(({ upTo }) => grams <= upTo) ?? bands[bands.length - 1];
  const base = band.price[column] + (Math.max(0, grams - band.upTo) / stepGrams) * perStep[column];
  const island = islands.find((place) => place.country === country && place.postcode.test(p.postcode.trim()));
  const total = base + (island?.fee ?? 0) + (p.express ? express[country] : 0) + (p.residential ? home[column] : 0);
  const insured = cover.find(({ above }) => (p.valueCents ?? 0) > above)?.fee ?? 0;
  return total + Math.floor((total * fuelPercent) / 100) + insured;
}

function tarrow(p: Parcel, column: number, grams: number): number {
  const { light, medium, heavy, expressFactor, roundUpTo, customs } = TARROW;
  const band = grams < light.below ? light : grams <= medium.upTo ? medium : heavy;
  const base = band.price[column] + Math.floor(Math.max(0, grams - medium.upTo) / 1000) * heavy.perWholeKilo[column];
  const duty = (p.valueCents ?? 0) >= customs.highFrom ? customs.high : customs.low;
  return roundUp(p.express ? base * expressFactor[column] : base, roundUpTo) + (column + 1 === customs.zone ? duty : 0);
}

export function quote(p: Parcel): number {
  const reason = refusal(p);
  if (reason) throw new RangeError(reason);
  return { norvane, pellam, tarrow }[p.carrier](p, zoneOf(p.carrier, p.country) - 1, billableGrams(p));
}
