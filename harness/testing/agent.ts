/** Drives `agent` as a user would, with a model that makes the calls which the user's message spells. */
import { setTimeout as sleep } from "node:timers/promises";
import { start } from "./cli.ts";
import { sh } from "./sandboxes.ts";
import { delta, events, type StandIn, standIn } from "./stand_in.ts";

export type Call = readonly [name: string, args: Readonly<Record<string, string>>];

export const command = (command: string): Call => ["run_command", { command }];
export const write = (path: string, content: string): Call => ["write_file", { path, content }];
export const read = (path: string): Call => ["read_file", { path }];

/** A message is a JSON list of replies, each a list of calls. `beforeReply` gets the number of the reply in its turn. */
export function scriptedModel(beforeReply: (step: number) => void = () => {}): StandIn {
  return standIn(async (request) => {
    const messages: { role: string; content: string }[] = (await request.json()).messages;
    const turn = messages.findLastIndex(({ role, content }) => role === "user" && content.startsWith("[["));
    const step = messages.slice(turn).filter(({ role }) => role === "assistant").length;
    beforeReply(step);
    const calls: Call[] = turn < 0 ? [] : JSON.parse(messages[turn]!.content)[step] ?? [];
    const tool_calls = calls.map(([name, args], index) => ({
      index,
      id: `c${messages.length}_${index}`,
      function: { name, arguments: JSON.stringify(args) },
    }));
    return events(delta(calls.length > 0 ? { tool_calls } : { content: "Done." }, "stop"));
  });
}

export class AgentSession implements AsyncDisposable {
  readonly child: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #screen: ReadableStreamDefaultReader<string>;
  /** All that it has printed on stderr. */
  printed = "";

  constructor(readonly server: StandIn, { cwd, flags = [] }: { cwd: string; flags?: string[] }) {
    const backend = ["--backend", "llamacpp", "--base-url", server.url, "--arm", "full"];
    this.child = start(["agent", ...backend, ...flags], { cwd, interactive: true });
    this.#input = this.child.stdin.getWriter();
    this.#screen = this.child.stderr.pipeThrough(new TextDecoderStream()).getReader();
    this.child.stdout.pipeTo(new WritableStream());
  }

  /** Types a line, and returns what is printed up to the next prompt. `answer` is given each diff. */
  async type(line: string | undefined, answer: (diff: string) => string | undefined = () => "y"): Promise<string> {
    if (line !== undefined && this.printed === "") await this.type(undefined);
    const from = this.printed.length;
    if (line !== undefined) await this.#input.write(new TextEncoder().encode(`${line}\n`));
    for (let asked = from; true;) {
      const { value, done } = await this.#screen.read();
      this.printed += value ?? "";
      if (done || this.printed.endsWith("\n> ")) return this.printed.slice(from);
      if (!this.printed.endsWith("[y/N] ")) continue;
      const reply = answer(this.printed.slice(asked));
      asked = this.printed.length;
      if (reply !== undefined) await this.#input.write(new TextEncoder().encode(`${reply}\n`));
    }
  }

  /** One turn, in which each call is a reply of its own. Returns the calls' results, as the model gets them. */
  async run(calls: readonly Call[], answer?: (diff: string) => string | undefined): Promise<string[]> {
    await this.type(JSON.stringify(calls.map((call) => [call])), answer);
    const results = this.server.requests.at(-1)!.body.messages.filter(({ role }) => role === "tool");
    return results.slice(-calls.length).map(({ content }) => content!);
  }

  /** Kills the program itself, which `deno task` starts two levels down. */
  async killAfter(milliseconds: number): Promise<void> {
    const childOf = (pid: number): number => Number(sh(`pgrep -P ${pid} deno`));
    const pid = childOf(childOf(this.child.pid));
    await sleep(milliseconds);
    Deno.kill(pid, "SIGKILL");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#input.close().catch(() => {});
    while (!(await this.#screen.read()).done);
    await this.child.status;
  }
}
