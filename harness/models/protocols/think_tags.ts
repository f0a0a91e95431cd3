/** Reasoning that a model writes between tags in its text, where the server does not take it out. */
import type { AssistantMessage } from "../../agent/messages.ts";

const NAMES = ["think", "thinking", "thought", "reasoning", "seed:think", "mm:think"];
const CLOSING_TAGS = new Map([
  ...NAMES.map((name): [string, string] => [`<${name}>`, `</${name}>`]),
  ["[think]", "[/think]"],
  ["◁think▷", "◁/think▷"],
]);
/** Chat templates open only these. The other names are also common in plain XML. */
const OPENED_BY_TEMPLATE = ["</think>", "</seed:think>", "</mm:think>", "[/think]", "◁/think▷"];
const TAG = new RegExp(`</?(?:${NAMES.join("|")})>|\\[/?think\\]|◁/?think▷`, "gi");
const TAG_OR_CODE = new RegExp(`${TAG.source}|\`\`\`[^]*?\`\`\`|\`[^\`\\n]*\``, "gi");

/**
 * Parts `written` into reasoning and answer. A closing tag with no opening one ends reasoning that the chat template
 * opened. A tag in code or in quotes is text, and so is one that opens in mid-line and never closes.
 */
export function splitThinkTags(
  written: string,
  { canBeOpen = true } = {},
): { reasoning: string; answer: string } | undefined {
  if (written.search(TAG) < 0) return undefined;
  const thoughts: string[] = [];
  const neverClosed = new Set<string>();
  const tokens = new RegExp(TAG_OR_CODE);
  let answer = "";
  let from = 0;
  // Alone on its line, as templates write it, a closing tag counts even after a code fence that never closed.
  const alone = canBeOpen ? /^<\/think>$/m.exec(written) : null;
  if (alone && !/<think>/i.test(written.slice(0, alone.index)) && !/^```/m.test(written.slice(0, alone.index))) {
    thoughts.push(written.slice(0, alone.index));
    from = tokens.lastIndex = alone.index + alone[0].length;
  }
  let textStart = startOfText(written, from);
  for (let match = tokens.exec(written); match; match = tokens.exec(written)) {
    const tag = match[0].toLowerCase();
    const end = tokens.lastIndex;
    const before = written[match.index - 1] ?? "";
    if (/["']/.test(before) && written[end] === before) continue;
    if (canBeOpen && thoughts.length === 0 && OPENED_BY_TEMPLATE.includes(tag)) {
      thoughts.push(written.slice(0, match.index));
      from = end;
      textStart = startOfText(written, from);
    }
    const closing = CLOSING_TAGS.get(tag);
    if (!closing) continue;
    const isFirst = answer === "" && match.index === textStart;
    if (!isFirst && !OPENED_BY_TEMPLATE.includes(closing)) continue;
    const close = neverClosed.has(tag) ? -1 : indexOfTag(written, { tag: closing, from: end });
    if (close < 0) neverClosed.add(tag);
    if (close < 0 && !isFirst && before !== "\n") continue;
    if (!isFirst) answer += written.slice(from, match.index);
    thoughts.push(written.slice(end, close < 0 ? undefined : close));
    from = close < 0 ? written.length : close + closing.length;
    tokens.lastIndex = from;
    textStart = startOfText(written, from);
  }
  if (thoughts.length === 0) return undefined;
  return { reasoning: thoughts.join("\n").trim(), answer: (answer + written.slice(from)).trimStart() };
}

function startOfText(text: string, from: number): number {
  const space = /\s*/y;
  space.lastIndex = from;
  return from + space.exec(text)![0].length;
}

function indexOfTag(text: string, { tag, from }: { tag: string; from: number }): number {
  const tags = new RegExp(TAG);
  tags.lastIndex = from;
  for (const match of text.matchAll(tags)) if (match[0].toLowerCase() === tag) return match.index!;
  return -1;
}

/** `message` with such reasoning moved out of its content. `opaque.tagged` keeps it as the model wrote it. */
export function withoutThinkTags(message: AssistantMessage): AssistantMessage {
  const { content } = message;
  // A server that gave the reasoning apart has already read the tag that the template opened.
  const parts = splitThinkTags(content, { canBeOpen: message.reasoning === "" });
  if (!parts) return message;
  const reasoning = [message.reasoning, parts.reasoning].filter(Boolean).join("\n");
  const moved = { ...message, content: parts.answer, reasoning };
  if (message.reasoning !== "") return moved;
  const tagged = content.endsWith(parts.answer)
    ? content.slice(0, content.length - parts.answer.length)
    : `<think>${parts.reasoning}</think>`;
  return { ...moved, opaque: { ...message.opaque, tagged } };
}

/** The text to send back. The tags stay in it: templates expect them there, and the cached prefix holds. */
export function textAsWritten({ content, opaque }: AssistantMessage): string {
  return `${opaque?.tagged ?? ""}${content}`;
}

/** For showing a reply as it streams: sends a leading block to the reasoning channel, wherever chunks cut its tags. */
export class ThinkTagStream {
  #state: "start" | "reasoning" | "text" = "start";
  #held = "";
  #closing = "";

  constructor(readonly emit: (channel: "text" | "reasoning", text: string) => void) {}

  add(text: string): void {
    this.#held += text;
    if (this.#state === "start") this.#readStart();
    else if (this.#state === "reasoning") this.#readReasoning();
    else this.flush();
  }

  flush(): void {
    if (this.#held) this.emit(this.#state === "reasoning" ? "reasoning" : "text", this.#held);
    this.#held = "";
  }

  #readStart(): void {
    // After a block, the white space before the answer is dropped, as in the whole reply.
    if (this.#closing) this.#held = this.#held.trimStart();
    const start = this.#held.trimStart();
    const lower = start.slice(0, 20).toLowerCase();
    const tags = [...CLOSING_TAGS.keys()];
    const opening = tags.find((tag) => lower.startsWith(tag));
    if (opening) {
      this.#state = "reasoning";
      this.#closing = CLOSING_TAGS.get(opening)!;
      this.#held = start.slice(opening.length);
      this.#readReasoning();
    } else if (!tags.some((tag) => tag.startsWith(lower)) || this.#held.length > 100) {
      this.#state = "text";
      this.flush();
    }
  }

  #readReasoning(): void {
    const close = indexOfTag(this.#held, { tag: this.#closing, from: 0 });
    const length = close < 0 ? Math.max(0, this.#held.length - this.#closing.length) : close;
    if (length > 0) this.emit("reasoning", this.#held.slice(0, length));
    this.#held = this.#held.slice(close < 0 ? length : close + this.#closing.length);
    if (close < 0) return;
    this.#state = "start";
    this.#readStart();
  }
}
