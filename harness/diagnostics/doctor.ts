/** Checks a backend in five calls, for what an experiment relies on. */
import { setTimeout as sleep } from "node:timers/promises";
import { isCallAsText } from "../agent/format.ts";
import type { Message } from "../agent/messages.ts";
import { type Reply, type ToolSpec, TurnStopped } from "../agent/seams.ts";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { backendOf, type ModelSetup } from "../models/endpoint.ts";
import type { Provider } from "../models/provider.ts";
import { rejectTruncatedPrompts } from "../models/truncation.ts";
import { brief } from "../text/shorten.ts";
import { fileToolSpecs } from "../tools/mod.ts";
import { ShortReplies } from "./short_replies.ts";

export interface Diagnosis {
  readonly check: string;
  readonly ok: boolean;
  readonly detail: string;
  readonly fix?: string;
}

const PROMPT = "Read the file notes.txt.";
const PLAYBOOK = {
  rules: [],
  turns: [{
    prompt: PROMPT,
    steps: [{ always: [{ name: "read_file", args: { path: "notes.txt" } }] }],
    answer: { always: "Read." },
  }],
};

/** About 13 tokens a line in common tokenizers. */
function notes(lines: number): string {
  return Array.from({ length: lines }, (_, n) => `The order and the invoice of customer ${n % 10} were checked.`).join(
    "\n",
  );
}

/** `budget` is the size of request that the server must take whole. */
export async function examine(
  provider: Provider,
  { setup, budget }: { setup: ModelSetup; budget: number },
): Promise<Diagnosis[]> {
  const endpoint = provider.models[setup.model]!;
  const { fixes = {}, cacheDelay = 0, bills } = backendOf(endpoint);
  const model = rejectTruncatedPrompts(provider.model(setup, { playbook: PLAYBOOK }));
  const tools = fileToolSpecs();
  const send = (messages: Message[], tools: readonly ToolSpec[], limit: { maxOutput?: number }): Promise<Reply> =>
    model({ purpose: "doctor", messages, tools, ...limit, signal: provider.signal });
  const short = new ShortReplies();
  const ask = (messages: Message[], tools: readonly ToolSpec[]): Promise<Reply> =>
    short.run((limit) => send(messages, tools, limit));
  const results: Diagnosis[] = [];
  const check = async (
    check: string,
    fix: string | undefined,
    test: () => Promise<[boolean, string]>,
  ): Promise<boolean> => {
    const [ok, detail] = await test().catch((error): [boolean, string] => {
      if (error instanceof TurnStopped) return [false, error.message];
      throw error;
    });
    results.push({ check, ok, detail, ...!ok && fix && { fix } });
    return ok;
  };

  const system: Message = { role: "system", content: `[${crypto.randomUUID()}]\n${SYSTEM_PROMPT}` };
  const opening: Message[] = [system, { role: "user", content: PROMPT }];
  let plain: Reply | undefined;
  const reachable = await check("reachable", undefined, async () => {
    plain = await ask(opening, []);
    return [true, `${plain.servedBy || "the server"} began to answer in ${Math.round(plain.firstTokenMs)} ms`];
  });
  if (!reachable || !plain) return results;
  const { prompt } = plain.usage;
  await check(
    "reports usage",
    "Use a server that honours stream_options.include_usage",
    () => Promise.resolve([prompt !== null, prompt === null ? "no token counts came back" : `${prompt} tokens in`]),
  );

  if (bills && !endpoint.prices) {
    const { billed } = plain.usage;
    const detail = billed === undefined ? "no cost came back" : `$${billed}`;
    await check("reports its cost", "Give experiments --prices", () => Promise.resolve([billed !== undefined, detail]));
  }

  // Most providers cache nothing below about 1,000 tokens.
  const history: Message[] = [{ ...system, content: `${system.content}\n\n${notes(70)}` }, opening[1]!];
  let step: Message[] = [];
  await check("parses tool calls", fixes.tools, async () => {
    // With the arm's own limit, since a reasoning model may think long before its call.
    const { message } = await send(history, tools, {});
    step = [
      message,
      ...message.calls.map(({ id }): Message => ({ role: "tool", callId: id, ok: true, content: "Hello." })),
    ];
    if (message.calls.length > 0) {
      history.push(...step);
      return [true, `it called ${message.calls[0]!.name}`];
    }
    const how = isCallAsText(message.content, tools)
      ? "the call came back as text"
      : "the model called no tool, and may not have been shown any";
    return [false, `${how}: "${brief(message.content, 60)}"`];
  });
  await check("reports cache hits", fixes.cache, async () => {
    await sleep(cacheDelay * 1000, undefined, { signal: provider.signal });
    const { cached, prompt } = (await ask(history, tools)).usage;
    return cached === null
      ? [false, "no count of cached tokens came back"]
      : [cached > 0, `${cached} of ${prompt} tokens were cached`];
  });
  await check("goes on after a compaction", undefined, async () => {
    // The latest step stays, with any signed reasoning, while what came before it changes.
    const summary: Message = { role: "user", kind: "summary", content: "Summary: the user wants notes.txt read." };
    const next: Message[] = step.at(-1)?.role === "assistant" ? [{ role: "user", content: "Go on." }] : [];
    const { refused } = await ask([history[0]!, summary, history[1]!, ...step, ...next], tools);
    return [!refused, refused ? "the model refused" : "it took a history with a summary in it"];
  });
  await check("takes a full prompt", fixes.context, async () => {
    // Several messages, since some servers drop whole old messages to make room.
    const parts = Array.from({ length: 8 }, (): Message[] => [
      { role: "user", content: notes(Math.ceil(budget / 8 / 13)) },
      { role: "assistant", content: "Noted.", reasoning: "", calls: [] },
    ]);
    const { usage } = await ask([system, ...parts.flat(), { role: "user", content: "Say OK." }], []);
    const whole = (usage.prompt ?? 0) >= budget * 0.8;
    return [
      whole,
      usage.prompt === null
        ? "it cannot be told without token counts"
        : `about ${budget} tokens were sent, and ${usage.prompt} counted`,
    ];
  });
  return results;
}
