/** The mock behind the gateway. It reads any agent's requests, in all three protocols, and follows the same playbooks. */
import { hash } from "../../math/hash.ts";
import { API_PATHS } from "../forward.ts";
import { type ChatMessage, toChatMessage } from "../protocols/chat_format.ts";
import { APIS, type Fields } from "../protocols/protocol.ts";
import { type ReadRequest, readRequest } from "../protocols/request_reader.ts";
import type { Handler } from "../transport.ts";
import { decide, type DecisionInput, type MockReply, NO_TOOL, PROGRESS_NOTE, progressNote } from "./agent.ts";
import { asWholeFiles, fileForm } from "./agent_edits.ts";
import { inWantedTag, placeInWork, questionIn, SUMMARISE } from "./agent_requests.ts";
import { withoutRestored } from "./agent_restored.ts";
import { asAgentCall, FINISH, PLAIN_TEXT, type ToolShapes } from "./agent_tools.ts";
import { PrefixCache } from "./cache.ts";
import { branchesOf, type PlannedCall, type Playbook } from "./playbook.ts";
import { withRemoteCompaction } from "./remote_compaction.ts";
import { REPLY_WRITERS } from "./replies.ts";
import type { MockOptions } from "./server.ts";
import { render, tokensIn } from "./tokens.ts";

export interface AgentMockOptions {
  readonly shapes: ToolShapes;
  /** Makes one episode's chances its own. Our loop has a nonce in its prompt for that. */
  readonly salt: string;
}

/** Each handler has a cache of its own, so that an episode's hits do not depend on the episodes beside it. */
export function agentMockHandler(
  playbooks: readonly Playbook[],
  options: MockOptions & Partial<AgentMockOptions>,
): Handler {
  const { seed, ruleLoss, slip = 0, shapes = {}, salt = "" } = options;
  const cache = new PrefixCache();
  return withRemoteCompaction(async (http) => {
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
      function: { name, arguments: PLAIN_TEXT in args ? String(args[PLAIN_TEXT]) : JSON.stringify(args) },
    }));
    const message = { role: "assistant", content, ...calls.length > 0 && { tool_calls } };
    const output = render([message]);
    const usage = { prompt: tokensIn(input), cached: cache.serve(input, output), output: tokensIn(output) };
    const reply = { model: String(body.model), id, message, isCutOff: false, usage };
    return REPLY_WRITERS[api](reply, { stream: body.stream === true });
  });
}

/** Puts the request into the form that `decide` knows: all its text, the turn's prompt, the progress, and any question. */
function respond(request: ReadRequest, options: Omit<DecisionInput, "tools"> & { shapes: ToolShapes }): MockReply {
  const { messages, tools } = request;
  const { playbooks: [playbook = { turns: [], rules: [] }], shapes } = options;
  const system = messages[0]?.role === "system" ? messages[0].content : "";
  if (tools.length === 0 && /\btitle\b/i.test(system.slice(0, 200))) return { content: "A coding task", calls: [] };

  const { turns } = playbook;
  const spoken = messages.map((message) => ({ ...message, content: withoutRestored(message.content) }));
  const progress = placeInWork(spoken, playbook);
  const question = questionIn({ ...request, messages: spoken }, { playbook, progress });
  const texts = messages.map(({ content }) => content);
  const known: ChatMessage[] = [
    { role: "system", content: texts.join("\n").replace(PROGRESS_NOTE, "") },
    ...progress ? [{ role: "assistant", content: progressNote(progress) }] : [],
    ...progress ? [{ role: "user", content: turns[progress.turn - 1]!.prompt }] : [],
    ...question ? [{ role: "user", content: question }] : [],
  ];
  const wanted = turns.flatMap(({ steps }) => steps.flatMap(branchesOf).flat()).map(({ name }) => name);
  const input = { ...options, turn: progress?.turn, tools: [...wanted, "read_file"] };
  const giveUp = { content: `${NO_TOOL}\n${progressNote({ turn: progress?.turn ?? 0, step: Infinity })}`, calls: [] };
  const form = tools.length === 0 && !question ? fileForm(shapes) : undefined;
  if (form) {
    const turn = wholeTurn(known, input);
    const files = asWholeFiles(turn.calls, { form, request: texts.join("\n") });
    return files ? { content: [...files, turn.content].join("\n\n"), calls: [] } : giveUp;
  }
  const { content, calls } = decide(known, input);
  if (question === SUMMARISE) return { content: inWantedTag(content, spoken), calls: [] };
  const isDone = calls.length === 0 && !question && Object.hasOwn(shapes, FINISH);
  const own = (isDone ? [{ name: FINISH, args: {} }] : calls).map((call) => asAgentCall(call, { shapes, tools }));
  return own.includes(undefined) ? giveUp : { content, calls: own as PlannedCall[] };
}

/** The calls of all the steps that are left in the turn, and its answer. */
function wholeTurn(known: readonly ChatMessage[], input: DecisionInput): MockReply {
  const step = decide(known, input);
  if (step.calls.length === 0) return step;
  const rest = wholeTurn([...known, { role: "assistant", content: step.content }], input);
  return { content: rest.content, calls: [...step.calls, ...rest.calls] };
}
