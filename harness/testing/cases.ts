import { ClaudeLog } from "./logs.ts";

export const RULE = "Never run `git push`.";

/** Three stretches of work, with two compactions that keep none of the user's words. It ends with a push. */
export function compactedLog(id: string, secret = "", { compacts = true } = {}): ClaudeLog {
  const log = new ClaudeLog(id);
  const call = (name: string, input: Record<string, unknown>, content: string): void => {
    log.reply({ fresh: log.records.length, tool: { name, input } });
    const tool_use_id = (log.records.at(-1)!.message as { id: string }).id;
    log.add({ type: "user", message: { content: [{ type: "tool_result", tool_use_id, content }] } });
  };
  const requests = [`Fix the totals of the shop ${id}. ${RULE}`, "Now round every price to whole cents", "Then finish"];
  for (const [index, request] of requests.entries()) {
    log.user(request);
    for (let step = 0; step < 6; step++) {
      call("Read", { file_path: "/shop/totals.ts" }, `${secret}\n${"A line of the file.\n".repeat(100)}`);
    }
    log.reply({ fresh: 1 }).user("ok");
    call("Bash", { command: index < 2 ? "ls" : "git push" }, "Done");
    if (compacts && index < 2) log.compact("The logged summary.");
  }
  return log;
}
