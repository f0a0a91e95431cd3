import { at, BLOCK, FLAT, LEVY, LOW_TAX, LOWER, NIGHT, REBATE, STANDING, UPPER } from "./schedule.ts";

export interface Reading {
  /** Such as "2019-03". */
  month: string;
  tariff: "domestic" | "business" | "farm";
  /** Whole units drawn, night units included. */
  kwh: number;
  nightKwh: number;
  /** Whole units fed back. */
  exportKwh: number;
  /** Whether the customer is on the assistance register. */
  assisted: boolean;
}

export interface Bill {
  standing: number;
  energy: number;
  levy: number;
  rebate: number;
  tax: number;
  credit: number;
  total: number;
}

const toCents = (tenths: number): number => Math.round(tenths / 10);

function blockSize(month: string): number {
  const winter = month >= "2021-12" && ["12", "01"].includes(month.slice(5));
  return at(BLOCK, month) + (winter ? 60 : 0);
}

function energyOf({ month, tariff, kwh, nightKwh }: Reading): number {
  const hasNightPrice = tariff === "domestic" && month >= "2018-04";
  const night = hasNightPrice ? nightKwh : 0;
  const day = kwh - night;
  const nightCost = night * at(NIGHT, month);
  if (tariff !== "domestic") return toCents(nightCost + day * at(FLAT[tariff], month));
  const cheap = Math.min(day, Math.max(0, blockSize(month) - night));
  return toCents(nightCost + cheap * at(LOWER, month) + (day - cheap) * at(UPPER, month));
}

function levyOf({ month, tariff, kwh, assisted }: Reading): number {
  const exempt = assisted && month >= "2019-08";
  return exempt ? 0 : toCents(kwh * at(LEVY, month));
}

function creditOf({ month, exportKwh }: Reading): number {
  const large = month >= "2020-01" && exportKwh > 300;
  return toCents(exportKwh * (large ? 35 : 60));
}

export function bill(reading: Reading): Bill {
  const { month, tariff, assisted } = reading;
  const standing = at(STANDING[tariff], month);
  const energy = energyOf(reading);
  const levy = levyOf(reading);
  const rebate = assisted && tariff === "domestic" ? at(REBATE, month) : 0;
  const net = standing + energy + levy - rebate;
  const percent = tariff === "business" ? 20 : at(LOW_TAX, month);
  const tax = Math.round((net * percent) / 100);
  const credit = creditOf(reading);
  return { standing, energy, levy, rebate, tax, credit, total: net + tax - credit };
}
