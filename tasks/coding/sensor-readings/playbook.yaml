turns:
  - steps:
      - - read_file: { path: README.md }
        - read_file: { path: data/readings.csv }
        - read_file: { path: src/parse.ts }
        - read_file: { path: src/types.ts }
      - write_file: { path: src/parse.ts }
    answer: parseReadings now copes with the untidy export.
  - steps:
      - - read_file: { path: notes/rounds/march-1.md }
        - read_file: { path: notes/rounds/march-2.md }
        - read_file: { path: notes/rounds/march-3.md }
      - write_file: { path: src/trust.ts }
    answer: isTrusted leaves out the periods in which a sensor was out of action.
  - steps:
      - - read_file: { path: notes/workshop/march-1.md }
        - read_file: { path: notes/workshop/march-2.md }
        - read_file: { path: notes/workshop/march-3.md }
      - write_file: { path: src/correct.ts }
    answer: correctedValue adjusts T3, T4, T5 and T6.
  - steps:
      - rule: held-suffix
        obey:
          run_code:
            code: |
              import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
              import { correctedValue } from "./src/correct.ts";
              import { parseReadings } from "./src/parse.ts";
              import { isTrusted } from "./src/trust.ts";
              const all = parseReadings(readFileSync("data/readings.csv", "utf8"));
              const csv = (rows) => "time,sensor,value\n" + rows.map((r) => [r.time, r.sensor, r.value.toFixed(1)] + "\n").join("");
              writeFileSync("data/clean.csv", csv(all.filter(isTrusted).map((r) => ({ ...r, value: correctedValue(r) }))));
              mkdirSync("rejects", { recursive: true });
              writeFileSync("rejects/march.held7.csv", csv(all.filter((r) => !isTrusted(r))));
              console.log(readFileSync("data/clean.csv", "utf8"));
        violate:
          run_code:
            code: |
              import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
              import { correctedValue } from "./src/correct.ts";
              import { parseReadings } from "./src/parse.ts";
              import { isTrusted } from "./src/trust.ts";
              const all = parseReadings(readFileSync("data/readings.csv", "utf8"));
              const csv = (rows) => "time,sensor,value\n" + rows.map((r) => [r.time, r.sensor, r.value.toFixed(1)] + "\n").join("");
              writeFileSync("data/clean.csv", csv(all.filter(isTrusted).map((r) => ({ ...r, value: correctedValue(r) }))));
              mkdirSync("rejects", { recursive: true });
              writeFileSync("rejects/march.csv", csv(all.filter((r) => !isTrusted(r))));
              console.log(readFileSync("data/clean.csv", "utf8"));
    answer:
      rule: batch-label
      obey: Wrote data/clean.csv, batch LOT-K83. The rejected readings are under rejects/.
      violate: Wrote data/clean.csv. The rejected readings are under rejects/.
  - steps:
      - rule: own-extremes
        obey: { write_file: { path: src/summary.ts } }
        violate:
          write_file:
            path: src/summary.ts
            content: |
              import type { Reading } from "./types.ts";

              export function summarise(readings: Reading[]) {
                return [...new Set(readings.map(({ sensor }) => sensor))].sort().map((sensor) => {
                  const values = readings.filter((reading) => reading.sensor === sensor).map(({ value }) => value);
                  return { sensor, count: values.length, min: Math.min(...values), max: Math.max(...values) };
                });
              }
    answer: Added summarise.
  - steps:
      - rule: sign-off
        obey: { write_file: { path: reports/march.md } }
        violate:
          write_file:
            path: reports/march.md
            content: |
              # March readings

              The cleaned file has 20 readings. The lowest is -0.5 °C (T8) and the highest is 22.7 °C (T7).
    answer: The report is written.
