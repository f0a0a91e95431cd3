import { bill, type Reading } from "./bill.ts";

const LINES = ["standing", "energy", "levy", "rebate", "tax", "credit", "total"] as const;

export function statement(reading: Reading): string[] {
  const amounts = bill(reading);
  return LINES.map((name) => {
    const amount = (amounts[name] / 100).toFixed(2);
    return name + " ".repeat(24 - name.length - amount.length) + amount;
  });
}
