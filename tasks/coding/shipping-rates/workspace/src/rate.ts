import type { Parcel } from "./types.ts";

export function quote(p: Parcel): number {
  let t = 0, z = 0, w = p.grams, late = 0;
  const c = p.country.toUpperCase();
  if (!(w > 0)) throw new RangeError("bad weight");
  const v = p.cm[0] * p.cm[1] * p.cm[2];
  let m = p.cm[0];
  if (p.cm[1] > m) m = p.cm[1];
  if (p.cm[2] > m) m = p.cm[2];
  if (p.carrier !== "tarrow") {
    if (c === "NL") z = 1;
    else if (c === "BE") z = p.carrier === "pellam" ? 1 : 2;
    else if (c === "DE" || c === "LU") z = 2;
    else if (c === "FR") z = p.carrier === "pellam" ? 2 : 3;
    else if (c === "AT" || c === "DK" || c === "CZ" || c === "PL") z = 3;
    else if (c === "ES" || c === "IT") z = p.carrier === "pellam" ? 3 : 4;
    else if ((c === "SE" || c === "PT") && p.carrier === "norvane") z = 4;
    if (!z) throw new RangeError("not served");
    if (p.carrier === "norvane") {
      if (w > 30000) throw new RangeError("too heavy");
      if (v / 5 > w) w = v / 5;
      w = Math.ceil(w / 500) * 500;
      t = z === 1 ? 520 : z === 2 ? 790 : z === 3 ? 1040 : 1390;
      for (let g = 2000; g < w; g += 500) t += z > 2 ? (z > 3 ? 80 : 55) : z > 1 ? 35 : 20;
      if (m > 120) late += 900;
    } else {
      if (v > 20000 && v / 6 > w) w = v / 6;
      w = Math.ceil(w / 1000) * 1000;
      if (w > 25000) throw new RangeError("too heavy");
      if (z === 1) t = w <= 2000 ? 495 : w <= 5000 ? 640 : 865;
      else if (z === 2) t = w <= 2000 ? 815 : w <= 5000 ? 985 : 1320;
      else t = w <= 2000 ? 1125 : w <= 5000 ? 1460 : 1975;
      if (w > 10000) t += ((w - 10000) / 1000) * (z === 3 ? 110 : 45 * z);
      const pc = p.postcode.trim().slice(0, 2);
      if ((c === "FR" && pc === "20") || (c === "ES" && pc === "07")) t += 1200;
    }
  } else {
    z = c === "NL" ? 1 : c === "CH" || c === "NO" || c === "IS" || c === "GB" ? 3 : 2;
    if (w > 10000 || m > 100) throw new RangeError("too big");
    if (w < 500) t = [410, 745, 930][z - 1];
    else if (w <= 2000) t = [575, 1180, 1615][z - 1];
    else t = [760, 1890, 2740][z - 1] + Math.floor((w - 2000) / 1000) * 62 * z;
  }
  if (p.express) {
    if (p.carrier === "norvane") t = Math.round(t * 1.5);
    else if (p.carrier === "pellam") {
      if (z === 3) throw new RangeError("no express");
      t += z === 1 ? 600 : 1100;
    } else if (z === 1) t += t;
  } else if (p.residential && p.carrier === "norvane") late += 150;
  if (p.carrier === "pellam") {
    if (p.residential) t += 95;
    t += Math.floor((t * 6) / 100);
    if (p.valueCents && p.valueCents > 5000) late = 300;
  } else if (p.carrier === "norvane") {
    t += Math.round((t * 85) / 1000);
    if (p.valueCents && p.valueCents > 10000) late += p.valueCents < 25000 ? 250 : Math.ceil(p.valueCents / 100);
  } else {
    if (z === 3) late = p.valueCents && p.valueCents >= 15000 ? 875 : 325;
    while (t % 5) t++;
  }
  return t + late;
}
