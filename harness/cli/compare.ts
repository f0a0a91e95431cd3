import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { overview } from "../report/sections.ts";
import { writeReports } from "../report/write.ts";
import { merge } from "../results/merge.ts";
import { pairResults } from "../results/pairing.ts";
import { readResults, type Results } from "../results/read.ts";
import { statOf } from "../sandbox/files.ts";
import { summariseComparison } from "../statistics/summary.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { exitCodeFor } from "./gate.ts";
import { show, tell } from "./output.ts";
import { narrowScope } from "./scope.ts";

export function run({ values, operands }: Invocation): Promise<number> {
  const config = configOf(values);
  const [oldName, newName, extra] = operands;
  if (!oldName || !newName || extra) throw new UsageError("Name two experiments' folders: compare OLD NEW");
  if (config.out && statOf(join(config.out, "experiment.json"))) {
    throw new UsageError(`${config.out} holds an experiment, whose reports would be replaced. Give another --out`);
  }
  narrowScope({});
  const old = wholeExperiment(oldName);
  const now = wholeExperiment(newName);
  if (Deno.realPathSync(old.folder) === Deno.realPathSync(now.folder)) {
    throw new UsageError(`${oldName} and ${newName} are the same folder. To compare its arms, use report`);
  }
  const settings = { ...now.plan.settings, margin: config.margin ?? now.plan.settings.margin };
  const paired = pairResults({ old, new: { ...now, plan: { ...now.plan, settings } } }, {
    baseline: values.baseline === undefined ? undefined : String(values.baseline),
    pairsChangedTasks: values.pair_changed === true,
  });
  const { results } = paired;
  const summary = summariseComparison(paired);
  show({ json: values.json, data: summary, blocks: overview(summary) });
  if (config.out) {
    writeReports(config.out, { summary, results });
    tell(`\nReport: ${join(config.out, "report.html")}`);
  }
  return Promise.resolve(exitCodeFor(values, { results, summary }));
}

/** One folder, or several with commas between them, such as an experiment's shards. */
function wholeExperiment(name: string): Results {
  const results = merge((statOf(name) ? [name] : name.split(",")).map(readResults));
  const { shards } = results.plan.settings;
  if (shards && shards.held.length < shards.of) {
    throw new UsageError(
      `${name} holds ${shards.held.length} of ${shards.of} shards. Name them all, with commas between`,
    );
  }
  return results;
}
