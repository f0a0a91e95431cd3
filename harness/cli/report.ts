import { readResults } from "../experiment/results.ts";
import { UsageError } from "../input/errors.ts";
import { withoutCache } from "../models/prices.ts";
import { overview } from "../report/sections.ts";
import { summarise } from "../report/summary.ts";
import { writeReports } from "../report/write.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { show, tell } from "./output.ts";
import { narrowScope } from "./scope.ts";

export function run({ values: { json, cache, ...values }, operands }: Invocation): Promise<number> {
  const config = configOf(values);
  if (operands.length !== 1) throw new UsageError("Name one experiment's folder: report results/NAME");
  narrowScope({});
  const results = readResults(operands[0]!);
  const tariff = config.prices ?? results.plan.prices;
  if (cache === false && !tariff) throw new UsageError("These results have no price. Add --prices to --no-cache");
  const prices = cache === false && tariff ? withoutCache(tariff) : tariff;

  const summary = summarise({ ...results, plan: { ...results.plan, prices } });
  show({ json, data: summary, blocks: overview(summary) });
  // A what-if must not replace the report of what happened.
  const folder = config.out ?? (prices === results.plan.prices ? operands[0] : undefined);
  if (folder) writeReports(folder, summary);
  tell(folder ? `\nReports: ${folder}` : "\nNo file was changed. Add --out DIR to keep this report.");
  return Promise.resolve(0);
}
