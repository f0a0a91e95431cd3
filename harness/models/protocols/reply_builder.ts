import type { AssistantMessage, ToolCall } from "../../agent/messages.ts";
import type { ExtraCall, ModelRequest, Usage } from "../../agent/seams.ts";
import { BYTES_PER_TOKEN } from "../../agent/tokens.ts";
import { ThinkTagStream, withoutThinkTags } from "./think_tags.ts";

/** Why a reply ended. `interrupted` is the server's doing. */
export type ReplyEnd = "done" | "cut_off" | "refused" | "overflow" | "interrupted";

export interface DraftCall {
  id: string;
  name: string;
  arguments: string;
  opaque?: Record<string, unknown>;
}

/** A reply as it streams in. Every protocol's decoder fills one. */
export class ReplyBuilder {
  end: ReplyEnd | undefined;
  /** The provider's own word for `end`. */
  endReason = "";
  servedBy = "";
  extraCalls: readonly ExtraCall[] = [];
  usage: Usage = { prompt: null, cached: null, output: null };
  /** The part of the output that was reasoning, where the provider says. */
  reasoningTokens: number | null = null;
  /** The model is thinking, and the server may send nothing until it is done. */
  isThinking = false;
  /** All that has come so far: text, reasoning, calls and signatures. */
  characters = 0;
  readonly opaque: Record<string, unknown> = {};
  readonly calls: DraftCall[] = [];
  #text = "";
  #reasoning = "";
  #signedCharacters = 0;
  readonly #shown: ThinkTagStream | undefined;

  constructor(readonly request: Pick<ModelRequest, "messages" | "onDelta">) {
    this.#shown = request.onDelta && new ThinkTagStream(request.onDelta);
  }

  addText(text: string): void {
    if (text === "") return;
    this.#text += text;
    this.characters += text.length;
    this.#shown?.add(text);
  }

  addReasoning(text: string): void {
    if (text === "") return;
    this.#reasoning += text;
    this.characters += text.length;
    this.request.onDelta?.("reasoning", text);
  }

  /** Reasoning that comes signed or encrypted. It goes back in later requests, and is paid for there in full. */
  addSignedReasoning(data: string): void {
    this.#signedCharacters += data.length;
    this.characters += data.length;
  }

  addCall({ id = "", name = "" }: { id?: string | undefined; name?: string | undefined } = {}): DraftCall {
    const call = { id, name, arguments: "" };
    this.calls.push(call);
    this.characters += 1;
    return call;
  }

  addArguments(call: DraftCall, text: string): void {
    call.arguments += text;
    this.characters += text.length;
  }

  message(): AssistantMessage {
    this.#shown?.flush();
    const hiddenTokens = this.#hiddenTokens();
    return withoutThinkTags({
      role: "assistant",
      content: this.#text.toWellFormed(),
      reasoning: this.#reasoning.toWellFormed(),
      calls: this.#finishedCalls(),
      ...hiddenTokens > 0 && { hiddenTokens },
      ...Object.keys(this.opaque).length > 0 && { opaque: this.opaque },
    });
  }

  /** Servers leave out ids, and repeat them. */
  #finishedCalls(): ToolCall[] {
    const ids = new Set<string>();
    return this.calls.map((call, index) => {
      const id = call.id && !ids.has(call.id) ? call.id : `call_${this.request.messages.length}_${index}`;
      ids.add(id);
      return { ...call, id, name: call.name || "unnamed", arguments: call.arguments.toWellFormed() };
    });
  }

  /** By the provider's count of reasoning, else by the output that is not visible, else by the signature's size. */
  #hiddenTokens(): number {
    if (this.#signedCharacters === 0) return 0;
    const tokens = (characters: number): number => Math.ceil(characters / BYTES_PER_TOKEN);
    const { output } = this.usage;
    let hidden = tokens(this.#signedCharacters);
    if (this.reasoningTokens !== null) hidden = this.reasoningTokens - tokens(this.#reasoning.length);
    else if (output !== null) hidden = output - tokens(this.characters - this.#signedCharacters);
    return Math.max(hidden, this.#reasoning === "" ? 1 : 0);
  }
}
