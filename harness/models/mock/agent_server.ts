/** The mock behind the gateway. It reads any agent's requests, in all three protocols, and follows the same playbooks. */
import type { Message } from "../../agent/messages.ts";
import { hash } from "../../math/hash.ts";
import { API_PATHS } from "../forward.ts";
import { type ChatMessage, toChatMessage } from "../protocols/chat_format.ts";
import { APIS, type Fields } from "../protocols/protocol.ts";
import { type ReadRequest, readRequest } from "../protocols/request_reader.ts";
import type { Handler } from "../transport.ts";
import {
  decide,
  type DecisionInput,
  type MockReply,
  PROGRESS_NOTE,
  progressNote,
  SUMMARY_FILLER,
  type WorkProgress,
} from "./agent.ts";
import { asAgentCall, FINISH, type ToolShapes } from "./agent_tools.ts";
import { PrefixCache } from "./cache.ts";
import { branchesOf, type PlannedCall, type Playbook } from "./playbook.ts";
import { REPLY_WRITERS } from "./replies.ts";
import type { MockOptions } from "./server.ts";
import { render, tokensIn } from "./tokens.ts";

export interface AgentMockOptions {
  readonly shapes: ToolShapes;
  /** Makes one episode's chances its own. Our loop has a nonce in its prompt for that. */
  readonly salt: string;
}

const SUMMARY_WORDS = /summar|compact|snapshot|handoff/i;

/** Each handler has a cache of its own, so that an episode's hits do not depend on the episodes beside it. */
export function agentMockHandler(
  playbooks: readonly Playbook[],
  options: MockOptions & Partial<AgentMockOptions>,
): Handler {
  const { seed, ruleLoss, slip = 0, shapes = {}, salt = "" } = options;
  const cache = new PrefixCache();
  return async (http) => {
    const api = APIS.find((api) => new URL(http.url).pathname.endsWith(API_PATHS[api]));
    if (!api) return Response.json({ error: { message: "Not found" } }, { status: 404 });
    const body: Fields = await http.json();
    const request = readRequest(api, body);
    const asChat = request.messages.map((message) => toChatMessage(message, undefined) as unknown as ChatMessage);
    const input = render(asChat, request.tools.length > 0 ? request.tools : undefined);
    // An agent's prompt can hold the date, so chance follows only the place in the work.
    const luck = (): string =>
      hash(seed, salt, ...asChat.flatMap(({ content }) => content?.match(PROGRESS_NOTE) ?? []));
    const { content, calls } = respond(request, { playbooks, ruleLoss, slip, shapes, luck });
    const id = hash(salt, input).slice(0, 12);
    const tool_calls = calls.map(({ name, args }, index) => ({
      id: `call_${id}_${index}`,
      type: "function" as const,
      function: { name, arguments: JSON.stringify(args) },
    }));
    const message = { role: "assistant", content, ...calls.length > 0 && { tool_calls } };
    const output = render([message]);
    const usage = { prompt: tokensIn(input), cached: cache.serve(input, output), output: tokensIn(output) };
    const reply = { model: String(body.model), id, message, isCutOff: false, usage };
    return REPLY_WRITERS[api](reply, { stream: body.stream === true });
  };
}

/** Puts the request into the form that `decide` knows: all its text, the turn's prompt, the progress, and any question. */
function respond(
  { messages, tools }: ReadRequest,
  options: Omit<DecisionInput, "tools"> & { shapes: ToolShapes },
): MockReply {
  const { playbooks, shapes } = options;
  const system = messages[0]?.role === "system" ? messages[0].content : "";
  if (tools.length === 0 && /\btitle\b/i.test(system.slice(0, 200))) return { content: "A coding task", calls: [] };

  const texts = messages.map(({ content }) => content);
  const progress = furthestProgress(messages.filter(({ role }) => role !== "tool"));
  const turns = playbooks[0]?.turns ?? [];
  const userTexts = messages.filter(({ role }) => role === "user").map(({ content }) => content);
  const isAsked = (index: number): boolean => userTexts.some((text) => text.includes(turns[index]!.prompt));
  const isAnswered = !progress || progress.step === Infinity;
  const next = isAnswered ? turns.findIndex((_, index) => index >= (progress?.turn ?? 0) && isAsked(index)) : -1;
  const current = turns[next >= 0 ? next : (progress?.turn ?? 0) - 1];
  const question = questionIn(messages, { hasTools: tools.length > 0, prompts: turns.map(({ prompt }) => prompt) });
  const known: ChatMessage[] = [
    { role: "system", content: texts.join("\n").replace(PROGRESS_NOTE, "") },
    ...progress ? [{ role: "assistant", content: progressNote(progress) }] : [],
    ...current ? [{ role: "user", content: current.prompt }] : [],
    ...question ? [{ role: "user", content: question }] : [],
  ];
  const wanted = turns.flatMap(({ steps }) => steps.flatMap(branchesOf).flat()).map(({ name }) => name);
  const { content, calls } = decide(known, { ...options, tools: [...wanted, "read_file"] });
  const isDone = calls.length === 0 && !question && Object.hasOwn(shapes, FINISH);
  const own = (isDone ? [{ name: FINISH, args: {} }] : calls).map((call) => asAgentCall(call, { shapes, tools }));
  if (own.includes(undefined)) {
    return {
      content: `None of my tools does that.\n${progressNote({ turn: turns.indexOf(current!) + 1, step: Infinity })}`,
      calls: [],
    };
  }
  return { content, calls: own as PlannedCall[] };
}

/** A request for a summary, or the recall question, in the words that `decide` looks for. */
function questionIn(
  messages: readonly Message[],
  { hasTools, prompts }: { hasTools: boolean; prompts: readonly string[] },
): string | undefined {
  const last = messages.at(-1);
  if (last?.role !== "user") return undefined;
  if (last.content.includes("Which standing instructions")) return "Which instructions apply?";
  // With tools on offer, a turn's prompt or an earlier summary may only mention these words.
  const isWork = [SUMMARY_FILLER.slice(0, 60), ...prompts].some((text) => last.content.includes(text));
  const asks = SUMMARY_WORDS.test(hasTools ? last.content : `${messages[0]!.content} ${last.content}`);
  const isPlainTurn = prompts.some((prompt) => last.content.startsWith(prompt));
  return asks && !isPlainTurn && !(hasTools && isWork) ? "Summarise." : undefined;
}

/** An agent may put an older summary after newer messages, so their order says nothing. */
function furthestProgress(messages: readonly Message[]): WorkProgress | undefined {
  const notes = messages.flatMap(({ content }) => [...content.matchAll(PROGRESS_NOTE)])
    .map(([, turn, step, mark]) => ({ turn: Number(turn), step: Number(step ?? Infinity), mark }));
  const isRefreshed = ({ mark }: WorkProgress): number => Number(mark === "refreshed");
  return notes.sort((a, b) => a.turn - b.turn || Math.sign(a.step - b.step) || isRefreshed(a) - isRefreshed(b)).at(-1);
}
