import { bill } from "../src/bill.ts";

/** For each customer, the totals of January to December. */
export const totals = (year: number, customers: object[]) =>
  customers.map((customer) =>
    Array.from({ length: 12 }, (_, index) => {
      const month = `${year}-${String(index + 1).padStart(2, "0")}`;
      return bill({ ...customer, month }).total;
    })
  );
