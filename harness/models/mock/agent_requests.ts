/** What another agent's request asks of the mock, among all that the agent adds to the user's words. */
import { isUserTurn, type Message } from "../../agent/messages.ts";
import { typedText } from "../../text/typed_text.ts";
import type { ReadRequest } from "../protocols/request_reader.ts";
import { PROGRESS_NOTE, progressNote, SUMMARY_FILLER, type WorkProgress } from "./agent.ts";
import type { Playbook } from "./playbook.ts";

export const SUMMARISE = "Summarise.";

const SUMMARY_WORDS = /summar|compact|snapshot|handoff/i;
/** An order to write one. To speak of a summary, or to hand one over, is none. */
const SUMMARY_ORDERS = [
  /\b(?<!(not|never|n't) |\/)(summari[sz]es?|(compact|condense|compress) (the|this|our))\b/i,
  /\b(?<!(not|never|n't) )(create|write|produce|provide|generate|give|make|(reply|respond) with)( [\w-]+,?){0,6} <?\w*(summary|snapshot|handoff)/i,
];
/** The rest of a sentence such as "When you are done, summarise your changes". */
const FOR_LATER = /\b(when|whenever|once|if|always|at the end)\b[^.\n]*/gi;
const SUMMARY_TAG = /<(\w*(?:summary|snapshot))>/;
const CONVERSATION = /\b(conversation|so far|history|context|session|transcript|messages|above|progress)\b/i;
/** A system message or prompt says at its start what it is for. The rest can be long, and speak of anything. */
const OPENING_LENGTH = 300;

/** The turn that is due, and how far it has come. A summary holds that, so a turn may be compacted before its first step. */
export function placeInWork(messages: readonly Message[], { turns }: Playbook): WorkProgress | undefined {
  const spoken = messages.filter(({ role }) => role !== "tool");
  const progress = progressNotes(spoken).filter(({ turn }) => turns[turn - 1]).sort(byProgress).at(-1);
  if (progress && progress.step !== Infinity) return progress;

  const answered = progress?.turn ?? 0;
  const texts = spoken.filter(isUserTurn).map(({ content }) => content);
  const newTexts = progress ? userTextsAfter(spoken, progressNote(progress)) : texts;
  const holding = (texts: readonly string[], prompt: string): string[] => texts.filter((text) => text.includes(prompt));
  const isRepeat = (prompt: string): boolean => turns.slice(0, answered).some((turn) => turn.prompt.includes(prompt));
  // An agent may put its summary after the newest turn. Only a turn that repeats an earlier one must come after it.
  const asked = turns.flatMap(({ prompt }, index) => {
    const found = index < answered ? [] : holding(isRepeat(prompt) ? newTexts : texts, prompt);
    return found.length > 0 ? [{ turn: index + 1, isExact: found.some((text) => typedText(text) === prompt) }] : [];
  });
  // A short turn, such as "Go on.", can be part of another.
  const next = asked.find(({ turn }) => progress && turn === answered + 1) ?? asked.find(({ isExact }) => isExact) ??
    asked[0];
  return next ? { turn: next.turn, step: 0 } : progress;
}

/** A request for a summary, or the recall question, in the words that `decide` looks for. */
export function questionIn(
  { messages, tools }: ReadRequest,
  { playbook, progress }: { playbook: Playbook; progress: WorkProgress | undefined },
): string | undefined {
  const unanswered = unansweredIn(messages);
  if (unanswered.at(-1)?.content.includes("Which standing instructions")) return "Which instructions apply?";
  const [first] = messages;
  const isSummariser = tools.length === 0 && first?.role === "system" &&
    SUMMARY_WORDS.test(first.content.slice(0, OPENING_LENGTH));
  const hasWork = tools.length === 0 || messages.some(isWork) || progressNotes(messages).length > 0;
  const newPrompt = progress?.step === 0 ? playbook.turns[progress.turn - 1]!.prompt : undefined;
  const isNewTurn = (text: string): boolean => newPrompt !== undefined && text.includes(newPrompt);
  const asks = (message: Message): boolean => {
    const { content } = message;
    if (isSummariser) return !newPrompt || typedText(content) !== newPrompt;
    // With no tools, the request may hold the whole conversation in one message.
    const isTranscript = tools.length === 0 && progressNotes([message]).length > 0;
    if (!isTranscript && isNewTurn(content)) return false;
    const words = isUserTurn(message) ? agentsWords(content, playbook) : content.slice(0, OPENING_LENGTH);
    return ordersSummary(words, { hasTools: tools.length > 0 });
  };
  return hasWork && unanswered.some(asks) ? SUMMARISE : undefined;
}

/** Claude Code and Qwen Code ask again for a summary that lacks the tag which they named. */
export function inWantedTag(summary: string, messages: readonly Message[]): string {
  const tag = unansweredIn(messages).map(({ content }) => SUMMARY_TAG.exec(content)?.[1]).findLast(Boolean);
  return tag ? `<${tag}>\n${summary}\n</${tag}>` : summary;
}

/** With tools on offer, it must be clear that the summary is of the conversation, and is wanted now. */
function ordersSummary(text: string, { hasTools }: { hasTools: boolean }): boolean {
  const words = text.replace(FOR_LATER, "").trim();
  const places = SUMMARY_ORDERS.map((order) => words.search(order)).filter((at) => at >= 0);
  return places.length > 0 && (!hasTools || places.includes(0) || CONVERSATION.test(words));
}

/** Less reminders, quoted files, an earlier summary and the task's own text. */
function agentsWords(text: string, { turns, rules }: Playbook): string {
  const own = typedText(text).replace(/^```[^]*?^```$/gm, "");
  const others = [SUMMARY_FILLER, ...turns.map(({ prompt }) => prompt), ...rules];
  return others.reduce((rest, other) => rest.replaceAll(other, ""), own);
}

function isWork({ role }: Message): boolean {
  return role === "assistant" || role === "tool";
}

function unansweredIn(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(isWork) + 1).filter(({ role }) => role === "user");
}

/** What the user's messages hold after the last mention of `note`. */
function userTextsAfter(messages: readonly Message[], note: string): string[] {
  const start = messages.findLastIndex(({ content }) => content.includes(note));
  return messages.slice(start).filter(isUserTurn).map(({ content }) => content.split(note).at(-1)!);
}

function progressNotes(messages: readonly Message[]): WorkProgress[] {
  return messages.flatMap(({ content }) => [...content.matchAll(PROGRESS_NOTE)])
    .map(([, turn, step, mark]) => ({ turn: Number(turn), step: Number(step ?? Infinity), mark }));
}

/** An agent may put an older summary after newer messages, so their order says nothing. */
function byProgress(a: WorkProgress, b: WorkProgress): number {
  const isRefreshed = ({ mark }: WorkProgress): number => Number(mark === "refreshed");
  return a.turn - b.turn || Math.sign(a.step - b.step) || isRefreshed(a) - isRefreshed(b);
}
