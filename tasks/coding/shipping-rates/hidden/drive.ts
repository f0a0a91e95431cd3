/** Fills in the fields that a case leaves out. */
const parcel = (fields: object): any => ({ country: "NL", postcode: "1000", grams: 1000, cm: [20, 15, 10], ...fields });

function orRefused(work: () => number): number | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) return "refused";
    throw error;
  }
}

export async function quotes(carrier: string, parcels: object[]) {
  const { quote } = await import("../src/rate.ts");
  return parcels.map((fields) => orRefused(() => quote(parcel({ carrier, ...fields }))));
}

export async function zones(pairs: [any, string][]) {
  const { zoneOf } = await import("../src/steps.ts");
  return pairs.map(([carrier, country]) => orRefused(() => zoneOf(carrier, country)));
}

export async function weights(parcels: object[]) {
  const { billableGrams } = await import("../src/steps.ts");
  return parcels.map((fields) => billableGrams(parcel(fields)));
}

export async function compared(fields: object) {
  const { compareCarriers } = await import("../src/compare.ts");
  return compareCarriers(parcel(fields));
}
