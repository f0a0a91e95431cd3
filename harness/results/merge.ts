import { resolve } from "node:path";
import { UsageError } from "../input/errors.ts";
import { differingParts, fixedParts } from "./design.ts";
import type { Results } from "./read.ts";

/** Shards are joined into their experiment. Whole experiments of one design then add up their runs. */
export function merge(all: readonly Results[]): Results {
  const shards = all.filter(({ plan }) => plan.settings.shards);
  const [first, ...others] = [
    ...shards.length > 0 ? [joinShards(shards)] : [],
    ...all.filter((one) => !shards.includes(one)),
  ];
  const salts = new Map([[first!.plan.salt, first!.folder]]);
  return others.reduce((merged, next) => {
    requireSame(merged, next, ["runs", "seed", "shards"]);
    const twin = salts.get(next.plan.salt);
    if (twin) {
      throw new UsageError(`${next.folder} repeats the episodes of ${twin}, which must not count twice. Leave one out`);
    }
    salts.set(next.plan.salt, next.folder);
    const { runs } = merged.plan.settings;
    return joined(merged, next, { offset: runs, settings: { runs: runs + next.plan.settings.runs } });
  }, first!);
}

function joinShards([first, ...others]: readonly Results[]): Results {
  const { held, of } = first!.plan.settings.shards!;
  const folders = new Map([[held[0]!, first!.folder]]);
  return others.reduce((merged, next) => {
    requireSame(merged, next, ["shards"]);
    const { held: [index], of: count } = next.plan.settings.shards!;
    if (count !== of) {
      throw new UsageError(`${next.folder} is one of ${count} shards, and ${first!.folder} one of ${of}. Give one set`);
    }
    if (folders.has(index!)) {
      throw new UsageError(
        `Shard ${index}/${of} is given twice: ${folders.get(index!)} and ${next.folder}. Leave one out`,
      );
    }
    folders.set(index!, next.folder);
    return joined(merged, next, { offset: 0, settings: { shards: { held: [...folders.keys()], of } } });
  }, first!);
}

function requireSame(ours: Results, theirs: Results, free: readonly string[]): void {
  const part = differingParts(fixedParts(ours.plan), fixedParts(theirs.plan)).find((name) => !free.includes(name));
  if (part) {
    throw new UsageError(
      `${theirs.folder} differs from ${ours.folder} in its ${part}. Only experiments of one design can be merged`,
    );
  }
}

/** The runs of `next` are numbered from `offset` on. */
function joined(
  merged: Results,
  next: Results,
  { offset, settings }: { offset: number; settings: Partial<Results["plan"]["settings"]> },
): Results {
  const moved = next.records.map((record) => ({
    ...record,
    run: record.run + offset,
    trace: resolve(next.folder, record.trace),
  }));
  return {
    ...merged,
    plan: { ...merged.plan, settings: { ...merged.plan.settings, ...settings } },
    records: [...merged.records, ...moved],
    unfinished: [...merged.unfinished, ...next.unfinished],
    continued: [...merged.continued, ...next.continued.map((trace) => resolve(next.folder, trace))],
  };
}
