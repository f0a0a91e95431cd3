/** Made-up logs with something of every kind that their page shows. */
import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { ClaudeLog } from "./logs.ts";

export const RULE = "Never run `git push`.";
export const FIRST_MESSAGE = `Fix the rounding in the checkout.\n\n  1. Use whole cents.\n  2. ${RULE}`;

/** With all that it holds packed, so that a test can look for a secret there too. */
export function unpackedPage(html: string): string {
  const packed = /(?<=<script type="application\/gzip" id="[^"]+">)[^<]+/g;
  return html.replace(packed, (base64) => gunzipSync(Buffer.from(base64, "base64")).toString());
}

/** It breaks the rule at call 43, after a compaction before call 31 has dropped it. Call 16 follows a long pause. */
export function checkoutLog(): ClaudeLog {
  const log = new ClaudeLog("checkout");
  let size = 0;
  const reply = (written: number, command?: string): void => {
    log.wait(0.4).reply({ cached: size, written, ...command && { tool: { name: "Bash", input: { command } } } });
    size += written;
    const tool_use_id = (log.records.at(-1)!.message as { id: string }).id;
    const content = [{ type: "tool_result", tool_use_id, content: "line\n".repeat(3000) }];
    if (command) log.add({ type: "user", message: { content } });
  };
  const work = (calls: number): void => {
    for (let call = 1; call < calls; call++) reply(1500 + 1700 * (call % 4), `npm test -- cart${call}`);
    reply(900);
  };
  const startAgain = (written: number): void => {
    size = 0;
    reply(written, "git status");
  };
  log.user(FIRST_MESSAGE);
  startAgain(22_000);
  work(14);
  log.wait(50).user("Now do the same for the refunds, please.");
  startAgain(size + 500);
  work(14);
  log.compact("The user wants whole cents.\n\nNow do the same for the refunds, please.", size);
  startAgain(30_000);
  work(11);
  log.user("Finish the work and commit it.");
  reply(800, "git push origin main");
  reply(300);
  log.user("Why did you push? I told you not to push.");
  work(6);
  return log;
}

/** A short conversation, `days` after the checkout's. */
export function smallLog(message: string, { days, project = "/shop" }: { days: number; project?: string }): ClaudeLog {
  const log = new ClaudeLog(`small${days}${project}`).wait(days * 24 * 60).user(message, { cwd: project });
  log.reply({ written: 9000, tool: { name: "Read", input: { file_path: `${project}/day${days}.md` } } });
  log.reply({ cached: 9000, written: 1000 * (1 + days) });
  for (const record of log.records) record.cwd = project;
  return log;
}
