import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../input/errors.ts";
import { addUsage } from "../models/prices.ts";
import { fixedParts } from "./plan.ts";
import type { Results } from "./results.ts";

/** Several experiments of one design as one, with the runs of each numbered after those of the one before. */
export function merge([first, ...others]: readonly Results[]): Results {
  const salts = new Map([[first!.plan.salt, first!.folder]]);
  return others.reduce((all, next) => {
    const [ours, theirs] = [fixedParts(all.plan), fixedParts(next.plan)];
    const part = Object.keys(ours).find((key) =>
      !["runs", "seed"].includes(key) && !isDeepStrictEqual(ours[key], theirs[key])
    );
    if (part) {
      throw new UsageError(
        `${next.folder} differs from ${all.folder} in its ${part}. Only experiments of one design can be merged`,
      );
    }
    const twin = salts.get(next.plan.salt);
    if (twin) {
      throw new UsageError(`${next.folder} repeats the episodes of ${twin}, which must not count twice. Leave one out`);
    }
    salts.set(next.plan.salt, next.folder);
    const { runs } = all.plan.settings;
    return {
      ...all,
      plan: { ...all.plan, settings: { ...all.plan.settings, runs: runs + next.plan.settings.runs } },
      records: [
        ...all.records,
        ...next.records.map((record) => ({
          ...record,
          run: record.run + runs,
          trace: resolve(next.folder, record.trace),
        })),
      ],
      unfinished: addUsage(all.unfinished, next.unfinished),
    };
  }, first!);
}
