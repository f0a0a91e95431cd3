/** The hook of `protect` as it is installed, on one long log. With HARNESSLAB_BENCH_LOGS, also what it restores in those. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pastAt } from "../../harness/compaction/past.ts";
import { restoredText } from "../../harness/compaction/restored_text.ts";
import { groupBy, total } from "../../harness/math/totals.ts";
import { toTerminal } from "../../harness/report/blocks.ts";
import { branchAt, momentAfter } from "../../harness/trajectory/branch.ts";
import { findLogFiles } from "../../harness/trajectory/sources/find.ts";
import { otherLogs, readLogs } from "../../harness/trajectory/sources/read.ts";
import { messagesOf, type Rewrite, type Trajectory } from "../../harness/trajectory/trajectory.ts";
import { conversation } from "./logs.ts";
import { type Cost, harnesslab, measure, median, medians, show, target } from "./measure.ts";

const MAX_COUNTED = 1500;

export async function protect(cwd: string): Promise<void> {
  await measure(harnesslab("protect", "claude-code", "--yes"), cwd);
  const { hooks } = JSON.parse(Deno.readTextFileSync(join(cwd, ".claude/settings.local.json")));
  const { command } = hooks.SessionStart[0].hooks[0];
  const contestants = [5, 300].map((megabytes) => {
    const input = { transcript_path: writeLog(join(cwd, `long${megabytes}.jsonl`), megabytes), source: "compact" };
    Deno.writeTextFileSync(join(cwd, `input${megabytes}`), JSON.stringify(input));
    return () => measure(["sh", "-c", `(${command}) < input${megabytes} > output`], cwd);
  });
  const [small, large] = await medians(contestants, 5) as [Cost, Cost];
  assert.match(Deno.readTextFileSync(join(cwd, "output")), /\[1\] \\"Now do part 0/);
  show("The hook", { "5 MB": small, "300 MB": large });
  target("Seconds for 5 MB", small.seconds, 0.5);
  target("Seconds for 300 MB", large.seconds, 3);
  target("MiB for 300 MB", large.mib, 200);
  const logs = Deno.env.get("HARNESSLAB_BENCH_LOGS");
  if (logs) await showRestored(logs);
}

/** One conversation, whose parts each go on from the one before. */
function writeLog(path: string, megabytes: number): string {
  let last: unknown = null;
  for (let parts = 0, bytes = 0; bytes < megabytes * 1e6; parts++) {
    const log = conversation(`part${parts}-`);
    log.records[0]!.parentUuid = last;
    last = log.records.at(-1)!.uuid;
    const text = log.text.replaceAll(" of the work", ` of job ${parts}`);
    Deno.writeTextFileSync(path, text, { append: true });
    bytes += text.length;
  }
  return path;
}

async function showRestored(folder: string): Promise<void> {
  const { files } = findLogFiles([folder]);
  const options = { load: "totals", others: otherLogs(files) } as const;
  const byKey = new Map<string, ReturnType<typeof countAt>>();
  for (const file of files) {
    for await (const { log: { trajectory, identities }, format = "" } of readLogs(file, options)) {
      for (const compaction of trajectory.rewrites.filter(({ isCompaction }) => isCompaction)) {
        const key = identities.find(({ items }) => items.includes(compaction))?.keys[0] ?? crypto.randomUUID();
        if (!byKey.has(key)) byKey.set(key, countAt(trajectory, { compaction, format, log: file.path }));
      }
    }
  }
  const rows = [...groupBy([...byKey.values()], ({ name }) => name)].sort().map(([name, all]) => [
    name,
    all.length,
    ...(["messages", "before", "after"] as const).map((count) => total(all.map((one) => one[count]))),
    median(all.map(({ characters }) => characters)),
  ]);
  const header = ["compactions", "count", "messages", "there without", "there with", "median characters"];
  console.log(toTerminal([{ table: [header, ...rows.map((row) => row.map(String))] }]));
}

/** A message is there if the context has it letter for letter. */
function countAt(
  trajectory: Trajectory,
  { compaction, format, log }: { compaction: Rewrite; format: string; log: string },
): Record<"messages" | "before" | "after" | "characters", number> & { name: string } {
  const moment = momentAfter(trajectory, compaction);
  const past = pastAt(trajectory, moment);
  const kept = messagesOf(trajectory, compaction.after).filter(({ role }) => role !== "tool");
  const text = restoredText(past, { kept: format === "claude-code" ? [] : kept, log });
  const context = kept.map(({ content }) => content).join("\n");
  const messages = past.messages.filter(({ length }) => length <= MAX_COUNTED);
  return {
    name: `${format}, ${branchAt(trajectory, moment).compactions.length > 1 ? "later" : "first"}`,
    messages: messages.length,
    before: messages.filter((message) => context.includes(message)).length,
    after: messages.filter((message) => context.includes(message) || text.includes(`"${message}"`)).length,
    characters: text.length,
  };
}
