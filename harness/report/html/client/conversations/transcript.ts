/** What was said and done. The user's messages, the answers and the noted calls stand out, and the rest is folded. */
import type { CallEvent, CompactionEvent, MessageEvent } from "../../../../analysis/transcript.ts";
import { dollars, duration, plural, some, tokens } from "../../../../text/format.ts";
import { brief } from "../../../../text/shorten.ts";
import { inert } from "../../../blocks.ts";
import { all, element, link } from "../dom.ts";
import { wordsPattern } from "../find.ts";
import { dollarsAt, type OpenConversation, placeOf } from "./events.ts";

export function transcriptNodes(conversation: OpenConversation): HTMLElement[] {
  const { events, notesOn } = conversation;
  const nodes: HTMLElement[] = [];
  let routine: CallEvent[] = [];
  const foldRoutine = (): void => {
    if (routine.length > 0) nodes.push(foldedCalls(routine, conversation));
    routine = [];
  };
  for (const [index, event] of events.entries()) {
    const next = events[index + 1];
    const isAnswer = event.type === "call" && event.tools.length === 0 && next?.type !== "call";
    if (event.type === "call" && !isAnswer && notesOn(placeOf(event)).length === 0) {
      routine.push(event);
      continue;
    }
    foldRoutine();
    if (event.type === "call") nodes.push(callSection(event, conversation));
    if (event.type === "message") {
      nodes.push(messageSection(event, next?.type === "call" ? next : undefined, conversation));
    }
    if (event.type === "compaction") nodes.push(compactionSection(event, conversation));
    if (event.type === "rewind") nodes.push(element("p", "note", "↩ You went back to an earlier message."));
  }
  foldRoutine();
  return nodes;
}

export function placed(place: string, ...children: Node[]): HTMLElement {
  const section = element("section", "", ...children);
  section.dataset.place = place;
  return section;
}

/** With each of `quotes` marked, even where the text has other line breaks. */
export function quotedText(raw: string, quotes: readonly string[] = []): HTMLElement {
  const text = inert(raw.replaceAll("\r\n", "\n"));
  const patterns = quotes.filter((quote) => quote.trim()).map(wordsPattern);
  if (patterns.length === 0) return element("pre", "", text);
  const parts = text.split(new RegExp(`(${patterns.join("|")})`));
  return element("pre", "", ...parts.map((part, index) => index % 2 === 1 ? element("mark", "", part) : part));
}

export function userMessage(
  { text }: MessageEvent,
  { label, quotes = [] }: { label: readonly (Node | string)[]; quotes?: readonly string[] },
): HTMLElement {
  const foldedFrom = 1500;
  const whole = quotedText(text, quotes);
  const start = element("summary", "", `${inert(brief(text, 200))} (${text.length} characters)`);
  const body = text.length > foldedFrom ? element("details", "", start, whole) : whole;
  if (body instanceof HTMLDetailsElement) body.open = whole.querySelector("mark") !== null;
  return element("div", "message user", element("b", "", ...label), body);
}

/** A log gives no time for a message, so it has that of the `reply`. */
export function messageSection(
  message: MessageEvent,
  reply: CallEvent | undefined,
  { notesOn, addressOf }: OpenConversation,
): HTMLElement {
  const place = placeOf(message);
  const notes = notesOn(place);
  const pause = reply?.pause && reply.pause >= 300 && `after ${duration(reply.pause)}`;
  const when = [reply?.time, pause].map((part) => part ? ` · ${part}` : "");
  const label = [link(addressOf(place), `Message ${message.turn}`), ...when];
  const quotes = notes.flatMap(({ dataset }) => dataset.quote ?? []);
  return placed(place, ...notes, userMessage(message, { label, quotes }));
}

export function callSection(event: CallEvent, { notesOn, addressOf }: OpenConversation): HTMLElement {
  const place = placeOf(event);
  const figures = [
    event.time?.slice(11),
    `${tokens(event.tokens)} in`,
    event.is_copy ? "not counted here" : event.usd === null ? "no price" : dollars(event.usd),
    event.other_usd && `${dollars(event.other_usd)} for subagents and other calls`,
  ];
  const label = element(
    "b",
    "",
    link(addressOf(place), `Call ${event.call}`),
    ` · ${figures.filter(Boolean).join(" · ")}`,
  );
  const tools = event.tools.map(({ name, text }) => {
    const line = quotedText(text);
    line.className = "action";
    line.prepend(element("b", "", inert(name)), " ");
    return line;
  });
  const said = event.text ? [quotedText(event.text.replace(/\n\s*\n/g, "\n"))] : [];
  const notes = notesOn(place);
  const section = placed(place, ...notes, element("div", "message assistant", label, ...said, ...tools));
  // A result comes after its call.
  section.append(...notes.filter(({ classList }) => classList.contains("large")));
  return section;
}

export function foldedCalls(calls: readonly CallEvent[], conversation: OpenConversation): HTMLElement {
  const counts = new Map<string, number>();
  for (const { name } of calls.flatMap(({ tools }) => tools)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const tools = [...counts].sort((a, b) => b[1] - a[1]).map(([name, count]) => count > 1 ? `${name} ×${count}` : name);
  const usd = calls.reduce((sum, call) => sum + dollarsAt(call), 0);
  const title = [plural(calls.length, "call"), usd > 0 && dollars(usd), some(tools, 4)].filter(Boolean).join(" · ");
  const fold = element("details", "calls", element("summary", "", inert(title)));
  for (const call of calls) fold.append(callSection(call, conversation));
  return fold;
}

/** With the messages that the context held, whole or in an earlier summary, beside the new summary. */
export function compactionSection(event: CompactionEvent, conversation: OpenConversation): HTMLElement {
  const place = placeOf(event);
  if (!place) {
    return element("p", "note", "◆ A compaction that another log has too, or that is outside the chosen period.");
  }
  const section = placed(place, ...conversation.notesOn(place));
  const pane = section.querySelector(".replaced")!;
  const badges = new Map(all(".badge", pane).map((badge) => [Number(badge.dataset.turn), badge]));
  const messages = conversation.messages.filter(({ turn }) => badges.has(turn) || event.turns.includes(turn));
  pane.replaceChildren(...messages.map((message) => {
    const name = link(conversation.addressOf(placeOf(message)), `Message ${message.turn}`);
    const dropped = conversation.notesOn(placeOf(message)).filter(({ dataset }) =>
      Number(dataset.dropped) === event.number
    );
    const quotes = dropped.map(({ dataset }) => dataset.quote!);
    return userMessage(message, { label: [name, " ", badges.get(message.turn) ?? ""], quotes });
  }));
  if (messages.length === 0) pane.append(element("p", "note", "None was in the context."));
  return section;
}
