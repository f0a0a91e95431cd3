/** Money is in cents. A list with one entry for each zone starts at zone 1. */
export const NORVANE = {
  zones: [["NL"], ["BE", "DE", "LU", "DK"], ["FR", "AT", "CZ", "PL"], ["ES", "IT", "SE", "PT"]],
  maxGrams: 31500,
  cm3PerGram: [5, 5, 4, 4],
  stepGrams: 500,
  firstGrams: 2000,
  first: [520, 790, 1040, 1390],
  perStep: [20, 35, 55, 80],
  expressFactor: 1.5,
  long: { cm: 100, fee: 1150 },
  fuelPercent: 9.25,
  home: 150,
  cover: { above: 10000, percent: 1, least: 200 },
};

export const PELLAM = {
  zones: [["NL", "BE"], ["DE", "LU", "FR"], ["AT", "DK", "CZ", "PL", "ES", "IT", "PT"]],
  maxGrams: 25000,
  freeCm3: 30000,
  cm3PerGram: 6,
  stepGrams: 1000,
  bands: [
    { upTo: 2000, price: [495, 815, 1125] },
    { upTo: 5000, price: [640, 1015, 1460] },
    { upTo: 10000, price: [865, 1320, 1975] },
  ],
  perStep: [45, 90, 110],
  islands: [
    { country: "FR", postcode: /^20/, fee: 1200 },
    { country: "ES", postcode: /^07/, fee: 600 },
    { country: "IT", postcode: /^9[0-8]/, fee: 1200 },
  ],
  express: { NL: 600, BE: 600, DE: 1100, LU: 1100, FR: 1100, AT: 1600 } as Record<string, number>,
  home: [0, 95, 95],
  fuelPercent: 7,
  cover: [{ above: 50000, fee: 750 }, { above: 5000, fee: 300 }],
};

export const TARROW = {
  zones: [["NL"], [], ["CH", "NO", "IS", "GB"]],
  otherZone: 2,
  maxGrams: 10000,
  maxCm: 100,
  light: { below: 500, price: [410, 745, 930] },
  medium: { upTo: 2000, price: [575, 1180, 1615] },
  heavy: { price: [760, 1890, 2740], perWholeKilo: [62, 124, 186] },
  expressFactor: [2, 1, 1],
  roundUpTo: 5,
  customs: { zone: 3, low: 325, highFrom: 15000, high: 875 },
};
