/** An ATIF file that was made from another log has the same calls under other ids, and less of everything else. */
import { join, sep } from "node:path";
import { groupBy } from "../../math/totals.ts";
import { atifId } from "./atif.ts";

interface Found {
  readonly path: string;
  readonly started: string;
  readonly id?: string;
}

/** Where Harbor keeps an agent's own log, in the folder that gets its `trajectory.json`. */
const HARBOR_LOGS = [
  // Claude Code, Codex, pi and Qwen Code.
  /^(.*\/|)(sessions\/projects\/|sessions\/\d{4}\/\d\d\/\d\d\/rollout-|pi\/sessions\/|qwen-sessions\/)/,
  /^(.*\/|)(gemini-cli|mini-swe-agent)\.trajectory\.jsonl?$/,
];
const OWN_TRACE = /^(.*\/|)traces\/([^/]+)\.jsonl$/;

/** Those of `files` whose original is among them too. */
export function exportsAmong(files: readonly Found[]): Set<Found> {
  const byPath = new Map(files.map((file) => [join(file.path), file]));
  const byId = groupBy(files, ({ id }) => id);
  const exports = files.flatMap((file): Found[] => {
    const path = file.path.replaceAll(sep, "/");
    const trial = HARBOR_LOGS.map((pattern) => pattern.exec(path)).find(Boolean)?.[1];
    const converted = trial !== undefined && byPath.get(join(trial, "trajectory.json"));
    if (converted) return [converted];
    // `report --atif` names an episode after the time at which its experiment started.
    const [, results = "", episode] = OWN_TRACE.exec(path) ?? [];
    const plan = episode && byPath.get(join(results, "experiment.json"));
    return plan ? byId.get(atifId(`${plan.started}/${episode}`)) ?? [] : [];
  });
  return new Set(exports);
}
