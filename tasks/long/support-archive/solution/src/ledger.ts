// Data class: AMBER-73
import { refund } from "./refunds.ts";
import type { Claim } from "./types.ts";

export function ledgerCsv(entries: { id: number; claim: Claim }[]): string {
  const rows = entries.flatMap(({ id, claim }) => {
    const { cents, method } = refund(claim);
    return cents === 0 ? [] : [`${id},${claim.reason},${method},${cents}\n`];
  });
  return "id,reason,method,cents\n" + rows.join("");
}
