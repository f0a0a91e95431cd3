/** Values by the month ("2017-01") from which they apply, oldest first. */
export type Timeline = readonly (readonly [from: string, value: number])[];

export function at(timeline: Timeline, month: string): number {
  let current = 0;
  for (const [from, value] of timeline) if (from <= month) current = value;
  return current;
}

// Cents a month.
export const STANDING: Record<string, Timeline> = {
  domestic: [["2017-01", 900], ["2017-04", 960]],
  business: [["2017-01", 2100], ["2020-04", 1050], ["2020-10", 2100], ["2021-04", 2240]],
  farm: [["2017-01", 1400]],
};
export const REBATE: Timeline = [["2017-01", 500], ["2018-12", 750], ["2021-07", 1200]];

// Tenths of a cent for each unit.
export const LOWER: Timeline = [["2017-01", 140], ["2022-08", 162]];
export const UPPER: Timeline = [["2017-01", 175], ["2021-01", 189], ["2022-08", 231]];
export const NIGHT: Timeline = [["2018-04", 90], ["2022-01", 104]];
export const FLAT: Record<string, Timeline> = {
  business: [["2017-01", 160], ["2017-09", 168], ["2022-08", 215]],
  farm: [["2017-01", 130], ["2018-07", 136], ["2023-12", 151]],
};
export const LEVY: Timeline = [["2017-01", 8], ["2017-11", 11], ["2022-10", 0], ["2023-04", 13]];

// Units a month.
export const BLOCK: Timeline = [["2017-01", 200], ["2018-01", 240], ["2024-04", 200]];

// Percent.
export const LOW_TAX: Timeline = [["2017-01", 10], ["2022-04", 5], ["2023-06", 10]];
