import type { Company } from "./types.ts";

/** Corrections, by record id. */
export const ERRATA: Record<number, Partial<Company>> = {
  102: { phone: "020 7946 0958" },
  103: { country: "IE" },
};
