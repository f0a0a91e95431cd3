/**
 * Tells an external agent's steps, summaries, side calls and subagents apart, from the requests alone.
 *
 * A request that holds an earlier call's reply as its last assistant message continues that call, so the calls form trees.
 * The agent's steps are the longest-lived branch of each main tree. A summary is a reply that the next step's input quotes.
 */
import type { AssistantMessage, Message } from "../agent/messages.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { hash } from "../math/hash.ts";
import { isEncryptedSummary } from "../models/protocols/encrypted_summary.ts";
import { commonLength } from "../text/shorten.ts";
import { type Call, type Hash, messagesOf, type Role, type Trajectory } from "./trajectory.ts";

export interface Exchange {
  readonly call: Call;
  readonly input: readonly Message[];
  readonly reply: AssistantMessage;
  role: Role;
  /** The call that it continues. */
  parent: Exchange | undefined;
  /** For a summary: the step whose input first holds it. */
  usedBy?: Exchange;
}

/** The user's prompt and the agent's answer, by turn. Outside an experiment there are none. */
export interface KnownTurns {
  readonly prompts: readonly string[];
  readonly answers: readonly string[];
}

interface Node extends Exchange {
  readonly index: number;
  readonly hasTools: boolean;
  readonly systemWords: ReadonlySet<string>;
  readonly children: Node[];
  /** The index of the last call that continues it, directly or not. */
  end: number;
}

/** Two system prompts are of one agent if they share this much of their words. A clock or a file list changes less. */
const MIN_SHARED_WORDS = 0.6;
/** An agent may cut a summary, or take its tags off. */
const MIN_QUOTED = 0.3;

export function withRoles(calls: readonly Call[], trajectory: Trajectory, turns: KnownTurns): Exchange[] {
  const nodes = linked(calls, trajectory);
  const branches = mainRoots(nodes, turns).flatMap(mainBranch);
  // A request that was sent again is the same step once more.
  const requests = new Set(branches.map(requestOf));
  const steps = nodes.filter((node) => requests.has(requestOf(node)));
  for (const step of steps) step.role = "agent";
  markSummaries(nodes, turns);
  for (const node of nodes.filter(({ role }) => role === "side")) {
    const takesSteps = node.children.length > 0 || node.parent?.role === "subagent" || node.reply.calls.length > 0;
    if (takesSteps) node.role = "subagent";
  }
  return nodes;
}

/** Whether `echo`, in a later request, is this reply. Agents drop reasoning and reformat arguments. */
export function isEchoOf(reply: AssistantMessage, echo: Message): boolean {
  if (echo.role !== "assistant") return false;
  if (sharesCall(reply, echo)) return true;
  const names = ({ calls }: AssistantMessage): string => calls.map(({ name }) => name).join();
  return echo.content.trim() === reply.content.trim() && names(echo) === names(reply);
}

function sharesCall(reply: AssistantMessage, echo: AssistantMessage): boolean {
  return reply.calls.some(({ id }) => echo.calls.some((call) => call.id === id));
}

/** Whether `text` holds `reply`, whole or in good part. */
export function quotes(text: string, reply: string): boolean {
  const lines = reply.split("\n").map((line) => line.trim()).filter(Boolean);
  const size = (some: readonly string[]): number => some.reduce((sum, line) => sum + line.length, 0);
  return lines.length > 0 && size(lines.filter((line) => text.includes(line))) >= MIN_QUOTED * size(lines);
}

function linked(calls: readonly Call[], trajectory: Trajectory): Node[] {
  const wordsByPrompt = new Map<Hash | undefined, Set<string>>();
  const nodes: Node[] = [];
  for (const [index, call] of calls.entries()) {
    const input = messagesOf(trajectory, call.input!);
    const system = input[0]?.role === "system" ? input[0].content : "";
    const key = system && call.input![0];
    if (!wordsByPrompt.has(key)) wordsByPrompt.set(key, new Set(system.match(/\p{L}+/gu)));
    const node: Node = {
      call,
      input,
      reply: call.reply!.message,
      role: "side",
      parent: undefined,
      index,
      hasTools: call.tools!.length > 0,
      systemWords: wordsByPrompt.get(key)!,
      children: [],
      end: index,
    };
    const echo = input.findLast((message) => message.role === "assistant");
    // Two agents can give replies that look alike, so a call's id comes first.
    const findParent = (matches: typeof sharesCall): Node | undefined =>
      nodes.findLast((earlier) => matches(earlier.reply, echo!) && canContinue(node, earlier));
    const parent = echo && (findParent(sharesCall) ?? findParent(isEchoOf));
    parent?.children.push(node);
    node.parent = parent;
    nodes.push(node);
  }
  for (const node of nodes.toReversed()) {
    node.end = node.children.reduce((end, child) => Math.max(end, child.end), node.index);
  }
  return nodes;
}

/** An agent may switch its system prompt in mid-conversation. One that drops its tools there asks for something else. */
function canContinue(node: Node, earlier: Node): boolean {
  if (isSameAgent(node, earlier)) return true;
  const conversation = ({ call, input }: Node): Hash[] =>
    call.input!.filter((_, index) => input[index]!.role !== "system");
  const before = conversation(earlier);
  return node.hasTools && earlier.hasTools && commonLength(before, conversation(node)) === before.length;
}

function isSameAgent(a: Node, b: Node): boolean {
  if (a.hasTools !== b.hasTools) return false;
  if (a.systemWords === b.systemWords) return true;
  const shared = [...a.systemWords].filter((word) => b.systemWords.has(word)).length;
  return shared >= MIN_SHARED_WORDS * Math.max(a.systemWords.size, b.systemWords.size);
}

/** The first main tree, and each later one of the same agent that starts when the one before has ended. */
function mainRoots(nodes: readonly Node[], turns: KnownTurns): Node[] {
  const roots = nodes.filter(({ parent }) => !parent);
  const first = firstMainRoot(roots, turns);
  const main = first ? [first] : [];
  for (const root of roots) {
    const current = main.at(-1)!;
    if (root.index > current.end && isSameAgent(root, nodes[current.end]!)) main.push(root);
  }
  return main;
}

/** A title or a routing question may come before the first step, and may quote the prompt too. */
function firstMainRoot(roots: readonly Node[], { prompts, answers }: KnownTurns): Node | undefined {
  const candidates = roots.filter(({ call }) => call.turn === roots[0]!.call.turn);
  const signs: ((root: Node) => boolean)[] = [
    ({ input, call }) => input.some(({ content }) => content.includes(prompts[call.turn - 1] ?? "")),
    ({ hasTools }) => hasTools,
    ({ children, reply, call }) => children.length > 0 || quotes(answers[call.turn - 1] ?? "", reply.content),
  ];
  return signs.reduce((left, sign) => left.some(sign) ? left.filter(sign) : left, candidates)[0];
}

/** Where a call has several continuations, the one that lives longest. */
function mainBranch(root: Node): Node[] {
  const branch = [root];
  for (let node = root; node.children.length > 0;) {
    node = node.children.find(({ end }) => end === node.end)!;
    branch.push(node);
  }
  return branch;
}

function requestOf({ call }: Node): string {
  return hash(call.input!.join(), call.tools!.join());
}

/** From the last call to the first, so that a summary that first looked like a step is never taken for the next step. */
function markSummaries(nodes: readonly Node[], turns: KnownTurns): void {
  let nextStep: Node | undefined;
  for (const node of nodes.toReversed()) {
    if (nextStep && isSummaryFor(nextStep, { node, turns })) {
      node.role = "summary";
      node.usedBy = nextStep;
    }
    if (isEncryptedSummary(node.reply)) node.role = "summary";
    if (node.role === "agent") nextStep = node;
  }
  // One that was refused, or that came after the last step, is known by its likeness to those that were used.
  const used = nodes.find(({ role, hasTools }) => role === "summary" && !hasTools);
  const asksTheSame = ({ input }: Node): boolean => input.at(-1) === used!.input.at(-1);
  const isOwnPrompt = used && !nodes.some((node) => node.role === "agent" && node.systemWords === used.systemWords);
  for (const node of used ? nodes : []) {
    if (node.role === "side" && isSameAgent(node, used!) && (isOwnPrompt || asksTheSame(node))) node.role = "summary";
  }
}

function isSummaryFor(step: Node, { node, turns }: { node: Node; turns: KnownTurns }): boolean {
  const { reply, input, call } = node;
  if (isEncryptedSummary(reply)) return step.input.some(({ content }) => content === reply.content);
  if (reply.calls.length > 0 || step.parent === node) return false;
  if (node.role === "agent") {
    const isAnswer = quotes(turns.answers[call.turn - 1] ?? "", reply.content);
    const isShorter = estimateTokens(step.input) < estimateTokens([...input, reply]);
    if (isAnswer || !isShorter || input.at(-1)?.role !== "user") return false;
  }
  // After a call that rewrote nothing, the step only adds to the one before it.
  const earlier = step.parent?.call.input;
  const isExtension = earlier && commonLength(earlier.slice(1), step.call.input!.slice(1)) === earlier.length - 1;
  if (isExtension && step.input[0] === (step.parent as Node).input[0]) return false;
  return newMessagesOf(step).some((message) =>
    message.role !== "tool" && quotes(message.content, reply.content) && !isOlderThan(node, { message, step, turns })
  );
}

/** A short reply, such as a title or a "yes", can be found in a text that was there before it. */
function isOlderThan(
  { input, reply }: Node,
  { message, step, turns }: { message: Message; step: Node; turns: KnownTurns },
): boolean {
  if (input.some(({ content }) => content.includes(message.content))) return true;
  const lastSystem = step.parent?.input.find(({ role }) => role === "system");
  const older = message.role === "system" ? lastSystem?.content : turns.prompts[step.call.turn - 1];
  return older?.includes(reply.content.trim()) ?? false;
}

/** Those that the call before it did not have. Its reply is among them if other text was joined to it. */
export function newMessagesOf({ input, parent }: Exchange): Message[] {
  const earlier = new Set(parent?.input);
  const isReply = (message: Message): boolean =>
    !!parent && isEchoOf(parent.reply, message) && parent.reply.content.includes(message.content.trim());
  return input.filter((message) => !earlier.has(message) && !isReply(message));
}
