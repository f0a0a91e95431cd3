/** The texts of `recompact`'s cases, which lie beside each episode's trace. */
import { resolve } from "node:path";
import { z } from "zod";
import type { CaseDetails } from "../compaction/cases/details.ts";
import { checked, readJson } from "../input/json.ts";
import { statOf } from "../sandbox/files.ts";
import type { EpisodeRecord } from "./record.ts";

const shape = z.array(z.object({ words: z.array(z.object({ text: z.string() })), written: z.string() }));

function pathFor({ trace }: EpisodeRecord, folder: string): string {
  return resolve(folder, trace.replace(/\.jsonl$/, ".cases.json"));
}

export function saveCaseDetails(
  record: EpisodeRecord,
  { folder, details }: { folder: string; details: CaseDetails[] },
): void {
  Deno.writeTextFileSync(pathFor(record, folder), `${JSON.stringify(details)}\n`);
}

/** Empty if the file is gone. */
export function readCaseDetails(record: EpisodeRecord, folder: string): CaseDetails[] {
  const path = pathFor(record, folder);
  return statOf(path) ? checked<CaseDetails[]>(readJson(path), { shape, place: path }) : [];
}
