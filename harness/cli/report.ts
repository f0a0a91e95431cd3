import { dirname, join } from "node:path";
import { episodeId } from "../experiment/scheduler.ts";
import type { Config } from "../experiment/settings.ts";
import { pickName, UsageError } from "../input/errors.ts";
import { type Endpoints, withoutCaches } from "../models/endpoint.ts";
import { toAtif } from "../report/atif.ts";
import { toCsv } from "../report/csv.ts";
import { episodePage } from "../report/html/page.ts";
import { overview } from "../report/sections.ts";
import { writeReports } from "../report/write.ts";
import { merge } from "../results/merge.ts";
import { latest, readResults, requireTrace, type Results, trajectoryIn, withPrices } from "../results/read.ts";
import { statOf } from "../sandbox/files.ts";
import { mayUse } from "../sandbox/permissions.ts";
import { summarise, type Summary } from "../statistics/summary.ts";
import { shardWarning } from "../statistics/warnings.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { exitCodeFor } from "./gate.ts";
import { show, tell } from "./output.ts";
import { narrowScope } from "./scope.ts";
import { findEpisode, modelToPrice, requireSameTier } from "./stored.ts";

export function run({ values, operands }: Invocation): Promise<number> {
  const config = configOf(values);
  if (operands.length === 0) throw new UsageError("Name an experiment's folder: report results/NAME");
  narrowScope({});
  const stored = merge(operands.map(readResults));
  const isRepriced = config.prices !== undefined || values.cache === false;
  const priced = isRepriced ? withPrices(stored, whatIfPrices(stored.plan.models, { config, values })) : stored;
  if (values.model && !config.prices) throw new UsageError("--model says which model --prices is for. Add --prices");
  const settings = { ...stored.plan.settings, margin: config.margin ?? stored.plan.settings.margin };
  const results = { ...priced, plan: { ...priced.plan, settings } };
  const names = results.plan.arms.map(({ name }) => name);
  const baseline = values.baseline === undefined ? undefined : pickName(names, String(values.baseline), "arm");

  const gap = shardWarning(results.records, results.plan).join("\n");
  if (gap && !values.episode) tell(gap);

  if (values.episode || values.csv || values.atif) {
    if (values.gate) throw new UsageError("--gate cannot go with an export. Run report once for each");
    exportTo(results, { ...values, ...baseline && { baseline }, ...config.out && { out: config.out } });
    if (config.out && !values.episode) saveReports(config.out, { summary: summarise(results, baseline), results });
    return Promise.resolve(gap && !values.episode ? 1 : 0);
  }
  const summary = summarise(results, baseline);
  show({ json: values.json, data: summary, blocks: overview(summary) });
  // A what-if must not replace the report of what happened.
  const asRun = operands.length === 1 && !isRepriced && !baseline && config.margin === undefined;
  const folder = config.out ?? (asRun ? results.folder : undefined);
  if (folder) saveReports(folder, { summary, results });
  else tell("\nNo file was changed. Add --out DIR to keep this report.");
  const fault = gap ? "shards or their episodes are missing" : undefined;
  return Promise.resolve(exitCodeFor(values, { results, summary, fault }));
}

function saveReports(folder: string, report: { summary: Summary; results: Results }): void {
  writeReports(folder, report);
  tell(`\nReport: ${join(folder, "report.html")}`);
}

function whatIfPrices(
  stored: Endpoints,
  { config, values }: { config: Config; values: Invocation["values"] },
): Endpoints {
  let models = stored;
  if (config.prices) {
    const id = modelToPrice(stored, values.model);
    requireSameTier(config.prices, stored[id]!.prices);
    models = { ...stored, [id]: { ...stored[id]!, prices: config.prices } };
  }
  if (values.cache !== false) return models;
  const unpriced = Object.values(models).find(({ prices }) => !prices);
  if (unpriced) throw new UsageError(`These results have no price for "${unpriced.model}". Add --prices to --no-cache`);
  return withoutCaches(models);
}

function exportTo(results: Results, { episode, csv, atif, out, baseline }: Invocation["values"]): void {
  const { plan } = results;
  const records = episode ? [findEpisode(results, String(episode))] : latest(results);
  const save = (path: string, text: string): string => {
    if (statOf(path)?.isDirectory) throw new UsageError(`${path}: is a folder. Name a file`);
    // A launcher grants the file that is named, and not its folder.
    if (mayUse(dirname(path), "write")) Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, text);
    return path;
  };
  const written: string[] = [];
  if (csv) written.push(save(String(csv), toCsv(plan, records)));
  for (const record of atif ? records : []) {
    const trajectory = trajectoryIn(requireTrace(record, results), plan);
    const text = `${JSON.stringify(toAtif(plan, { record, trajectory }), null, 2)}\n`;
    save(join(String(atif), `${episodeId(record)}.json`), text);
  }
  const isOnlyExport = (csv || atif) && !out;
  if (episode && !isOnlyExport) {
    const record = records[0]!;
    // A page for one episode is of no use without its trace.
    requireTrace(record, results);
    const page = episodePage(record, { results, baseline: baseline === undefined ? undefined : String(baseline) });
    written.push(save(join(String(out ?? results.folder), `${episodeId(record)}.html`), page));
  }
  show({ json: false, data: null, blocks: [...written, ...atif ? [String(atif)] : []].map((text) => ({ text })) });
}
