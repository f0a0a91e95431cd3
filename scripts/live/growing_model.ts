/** A stand-in for a model, whose reported usage grows past a budget until the agent asks for a summary. */
import type { Message } from "../../harness/agent/messages.ts";
import { API_PATHS } from "../../harness/models/forward.ts";
import { withRemoteCompaction } from "../../harness/models/mock/remote_compaction.ts";
import { REPLY_WRITERS } from "../../harness/models/mock/replies.ts";
import type { ChatMessage } from "../../harness/models/protocols/chat_format.ts";
import { APIS } from "../../harness/models/protocols/protocol.ts";
import { readRequest } from "../../harness/models/protocols/request_reader.ts";
import type { Handler } from "../../harness/models/transport.ts";

/** Shares of the budget, one for each step. The first ones are far below it, so that an early compaction shows. */
const SIZES = [0.8, 0.85, 0.9, 0.93, 0.96, 0.98, 1.01, 1.04, 1.07, 1.1, 1.15];
const SHELL_ARGUMENTS: Readonly<Record<string, string>> = {
  bash: "command",
  Bash: "command",
  run_shell_command: "command",
  exec_command: "cmd",
};
const SUMMARY_REQUEST =
  /context summarization|create a detailed summary|CONTEXT CHECKPOINT|^Summarise the|<state_snapshot>/;
const SUMMARY = "The user asked for one word. Some commands were run, and each printed a number. Next: say the word.";

/** `padding` is the characters in its second reply, for an agent that compacts only a history with enough text. */
export function growingModel(budget: number, { padding = 0 }: { padding?: number | undefined }): Handler {
  let steps = 0;
  let hasSummarised = false;

  function answer(messages: readonly Message[], shell: string | undefined): [ChatMessage, number] {
    const say = (content: string): [ChatMessage, number] => [{ role: "assistant", content }, 1000];
    const texts = messages.map(({ content }) => content);
    if (shell && hasSummarised) return say("hello");
    if (steps > 0 && texts.some((text) => SUMMARY_REQUEST.test(text))) {
      hasSummarised = true;
      const tag = texts.some((text) => text.includes("<state_snapshot>")) ? "state_snapshot" : "summary";
      return say(`<${tag}>\n${SUMMARY}\n</${tag}>`);
    }
    const share = SIZES[steps];
    if (!shell || !share) return say("hello");
    steps++;
    const args = JSON.stringify({ [SHELL_ARGUMENTS[shell]!]: `echo ${steps}` });
    const call = { id: `call_${steps}`, type: "function" as const, function: { name: shell, arguments: args } };
    const content = `Step ${steps}.${steps === 2 ? " more".repeat(padding / 5) : ""}`;
    return [{ role: "assistant", content, tool_calls: [call] }, Math.round(share * budget)];
  }

  return withRemoteCompaction(async (request) => {
    const api = APIS.find((api) => new URL(request.url).pathname.endsWith(API_PATHS[api]));
    const body = api && await request.json();
    if (!api || !body.model) return Response.json({ error: { message: "No model call" } }, { status: api ? 400 : 404 });
    const { messages, tools } = readRequest(api, body);
    const [message, prompt] = answer(messages, shellAmong(tools.map(({ name }) => name)));
    const usage = { prompt, cached: 0, output: 20 };
    const reply = { model: body.model, id: crypto.randomUUID(), message, isCutOff: false, usage };
    return REPLY_WRITERS[api](reply, { stream: body.stream === true });
  });
}

/** Codex's `exec` takes JavaScript. There a plain call fails, which keeps the turn going just as well. */
function shellAmong(tools: readonly string[]): string | undefined {
  return tools.includes("exec") ? "exec_command" : tools.find((name) => name in SHELL_ARGUMENTS);
}
