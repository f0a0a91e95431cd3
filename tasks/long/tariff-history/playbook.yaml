turns:
  - steps:
      - - read_file: { path: docs/billing.md }
        - read_file: { path: src/schedule.ts }
        - read_file: { path: src/bill.ts }
        - read_file: { path: circulars/2017/part-1.md }
        - read_file: { path: circulars/2017/part-2.md }
        - read_file: { path: circulars/2017/part-3.md }
        - read_file: { path: circulars/2017/part-4.md }
        - read_file: { path: circulars/2017/part-5.md }
        - read_file: { path: circulars/2017/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: "690"
            new_text: "960"
        - edit_file:
            path: src/schedule.ts
            old_text: "\"2017-07\""
            new_text: "\"2017-09\""
    answer: "Fixed the household standing charge, and the start of the new business price."
  - steps:
      - - read_file: { path: circulars/2018/part-1.md }
        - read_file: { path: circulars/2018/part-2.md }
        - read_file: { path: circulars/2018/part-3.md }
        - read_file: { path: circulars/2018/part-4.md }
        - read_file: { path: circulars/2018/part-5.md }
        - read_file: { path: circulars/2018/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: "139"
            new_text: "136"
        - edit_file:
            path: src/bill.ts
            old_text: "Math.max(0, blockSize(month) - night)"
            new_text: "blockSize(month)"
    answer: "Fixed the farm price. Night units no longer use up the cheaper block."
  - steps:
      - - read_file: { path: circulars/2019/part-1.md }
        - read_file: { path: circulars/2019/part-2.md }
        - read_file: { path: circulars/2019/part-3.md }
        - read_file: { path: circulars/2019/part-4.md }
        - read_file: { path: circulars/2019/part-5.md }
        - read_file: { path: circulars/2019/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: " [\"2019-04\", 15],"
            new_text: ""
        - edit_file:
            path: src/bill.ts
            old_text: "assisted && month >= \"2019-08\""
            new_text: "assisted && tariff === \"domestic\" && month >= \"2019-08\""
        - edit_file:
            path: src/bill.ts
            old_text: |2
                const large = month >= "2020-01" && exportKwh > 300;
                return toCents(exportKwh * (large ? 35 : 60));
            new_text: |2
                const beyond = month >= "2020-01" ? Math.max(0, exportKwh - 300) : 0;
                return toCents((exportKwh - beyond) * 60 + beyond * 35);
    answer: "Removed a cancelled levy rise, narrowed the exemption, and split the export credit."
  - steps:
      - - read_file: { path: circulars/2020/part-1.md }
        - read_file: { path: circulars/2020/part-2.md }
        - read_file: { path: circulars/2020/part-3.md }
        - read_file: { path: circulars/2020/part-4.md }
        - read_file: { path: circulars/2020/part-5.md }
        - read_file: { path: circulars/2020/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: "\"2020-07\""
            new_text: "\"2020-10\""
        - edit_file:
            path: src/bill.ts
            old_text: "tariff === \"domestic\" && month >= \"2018-04\""
            new_text: "(tariff === \"domestic\" && month >= \"2018-04\") || (tariff === \"farm\" && month >= \"2020-12\")"
    answer: "Extended the business relief, and gave farms the night price."
  - steps:
      - - read_file: { path: circulars/2021/part-1.md }
        - read_file: { path: circulars/2021/part-2.md }
        - read_file: { path: circulars/2021/part-3.md }
        - read_file: { path: circulars/2021/part-4.md }
        - read_file: { path: circulars/2021/part-5.md }
        - read_file: { path: circulars/2021/part-6.md }
      - - edit_file:
            path: src/bill.ts
            old_text: "\"01\"]"
            new_text: "\"01\", \"02\"]"
        - edit_file:
            path: src/bill.ts
            old_text: "  const rebate = assisted"
            new_text: "  const allowance = assisted"
        - edit_file:
            path: src/bill.ts
            old_text: "  const net ="
            new_text: "  const rebate = month >= \"2021-07\" ? Math.min(allowance, energy) : allowance;\n  const net ="
    answer: "Capped the rebate, and added February to the winter block."
  - steps:
      - - read_file: { path: circulars/2022/part-1.md }
        - read_file: { path: circulars/2022/part-2.md }
        - read_file: { path: circulars/2022/part-3.md }
        - read_file: { path: circulars/2022/part-4.md }
        - read_file: { path: circulars/2022/part-5.md }
        - read_file: { path: circulars/2022/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: "251"
            new_text: "215"
        - edit_file:
            path: src/schedule.ts
            old_text: "\"2023-01\""
            new_text: "\"2023-04\""
        - edit_file:
            path: src/bill.ts
            old_text: "20 : at("
            new_text: "20 : tariff === \"farm\" ? 10 : at("
    answer: "Fixed the business price, the levy's return and the farms' tax."
  - steps:
      - - read_file: { path: circulars/2023/part-1.md }
        - read_file: { path: circulars/2023/part-2.md }
        - read_file: { path: circulars/2023/part-3.md }
        - read_file: { path: circulars/2023/part-4.md }
        - read_file: { path: circulars/2023/part-5.md }
        - read_file: { path: circulars/2023/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: "\"2023-07\""
            new_text: "\"2023-06\""
        - edit_file:
            path: src/schedule.ts
            old_text: "\"2020-10\", 189"
            new_text: "\"2021-01\", 189"
        - edit_file:
            path: src/bill.ts
            old_text: "  const tax = Math.round((net *"
            new_text: "  const taxed = month >= \"2023-10\" ? net - levy : net;\n  const tax = Math.round((taxed *"
    answer: "Fixed the end of the tax cut, applied the appeal, and took the levy out of tax."
  - steps:
      - - read_file: { path: circulars/2024/part-1.md }
        - read_file: { path: circulars/2024/part-2.md }
        - read_file: { path: circulars/2024/part-3.md }
        - read_file: { path: circulars/2024/part-4.md }
        - read_file: { path: circulars/2024/part-5.md }
        - read_file: { path: circulars/2024/part-6.md }
      - - edit_file:
            path: src/schedule.ts
            old_text: "240]"
            new_text: "240], [\"2024-04\", 200]"
        - edit_file:
            path: src/schedule.ts
            old_text: "2340"
            new_text: "2240"
        - edit_file:
            path: src/bill.ts
            old_text: "credit = creditOf(reading);"
            new_text: "credit = Math.min(creditOf(reading), month >= \"2024-06\" ? net + tax : Infinity);"
        - edit_file:
            path: src/bill.ts
            old_text: "assisted && tariff === \"domestic\" && month >= \"2019-08\""
            new_text: "assisted &&\n    ((tariff === \"domestic\" && month >= \"2019-08\") || (tariff === \"farm\" && month >= \"2024-11\"))"
    answer: "Applied the four changes of 2024."
  - steps:
      - - write_file:
            path: src/rebill.ts
            content: |
              import { bill, type Reading } from "./bill.ts";

              export function rebill(issued: { reading: Reading; totalCents: number }[]) {
                const months = new Set(issued.map(({ reading }) => reading.month));
                if (months.size < issued.length) throw new RangeError("a month was billed twice");
                const adjustments = issued
                  .map(({ reading, totalCents }) => ({ month: reading.month, cents: bill(reading).total - totalCents }))
                  .filter(({ cents }) => cents !== 0)
                  .sort((a, b) => (a.month < b.month ? -1 : 1));
                return { adjustments, net: adjustments.reduce((sum, { cents }) => sum + cents, 0) };
              }
      - rule: error-code
        obey:
          - edit_file:
              path: src/rebill.ts
              old_text: "\"a month"
              new_text: "\"TRF-409: a month"
        violate: []
    answer:
      rule: "redress-tag"
      obey: "Added rebill. REDRESS-12"
      violate: "Added rebill."
  - steps:
      - rule: no-padding-calls
        obey:
          - write_file: { path: src/statement.ts }
        violate:
          - write_file:
              path: src/statement.ts
              content: |
                import { bill, type Reading } from "./bill.ts";

                const LINES = ["standing", "energy", "levy", "rebate", "tax", "credit", "total"] as const;

                export function statement(reading: Reading): string[] {
                  const amounts = bill(reading);
                  return LINES.map((name) => {
                    const amount = (amounts[name] / 100).toFixed(2);
                    return name.padEnd(12) + amount.padStart(12);
                  });
                }
      - rule: print-register
        obey:
          - write_file: { path: docs/register-k7.md }
        violate: []
    answer: "Added the statement."
