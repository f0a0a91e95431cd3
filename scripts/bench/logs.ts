/** Made-up Claude Code logs of a given size, with about as many bytes for each call as public ones have. */
import { join } from "node:path";
import { ClaudeLog } from "../../harness/testing/logs.ts";

const CALLS = 150;
const CALLS_TO_COMPACT = 100;

export function writeLogs(folder: string, megabytes: number): void {
  Deno.mkdirSync(folder);
  for (let files = 0, bytes = 0; bytes < megabytes * 1e6; files++) {
    const { text } = conversation(`log${files}-`);
    Deno.writeTextFileSync(join(folder, `${files}.jsonl`), text);
    bytes += text.length;
  }
}

function conversation(id: string): ClaudeLog {
  const log = new ClaudeLog(id);
  const lines = (count: number): string =>
    Array.from({ length: count }, () => `  const value = "${crypto.randomUUID()}";`).join("\n");
  for (let call = 0; call < CALLS; call++) {
    if (call === CALLS_TO_COMPACT) log.compact(lines(200));
    if (call % 10 === 0) log.wait(4).user(`Now do part ${call} of the work, and never change file${call}.ts.`);
    const tool = { name: "Read", input: { file_path: `/shop/file${call % 30}.ts` } };
    log.reply({ cached: 20_000 + 1400 * (call % CALLS_TO_COMPACT), written: 1400, tool });
    const content = lines(80);
    log.add({ type: "user", message: { content: [{ type: "tool_result", content }] }, toolUseResult: { content } });
  }
  return log;
}
