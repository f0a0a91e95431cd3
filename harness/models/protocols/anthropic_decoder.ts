import type Anthropic from "@anthropic-ai/sdk";
import { serverError } from "../faults.ts";
import type { Decoder, Fields } from "./protocol.ts";
import type { DraftCall, ReplyBuilder, ReplyEnd } from "./reply_builder.ts";
import { signedPart, type ThinkingBlock } from "./thinking_binding.ts";
import { readUsage } from "./usage.ts";

export type ReceivedBlock =
  | { readonly type: "thinking"; readonly block: ThinkingBlock }
  | { readonly type: "text"; text: string }
  | { readonly type: "call"; readonly call: DraftCall };

type Event = Anthropic.RawMessageStreamEvent | Anthropic.Message | Anthropic.ErrorResponse;

const ENDS: Readonly<Record<string, ReplyEnd>> = {
  max_tokens: "cut_off",
  pause_turn: "cut_off",
  refusal: "refused",
  sensitive: "refused",
  model_context_window_exceeded: "overflow",
};

export class AnthropicDecoder implements Decoder {
  readonly #blocks = new Map<number, ReceivedBlock>();
  #usage: Fields = {};

  /** `layoutOf` gives what is stored with a reply that has thinking. */
  constructor(readonly reply: ReplyBuilder, readonly layoutOf: (blocks: readonly ReceivedBlock[]) => unknown) {}

  read(data: unknown): void {
    const event = data as Event;
    if ("error" in event) throw serverError({ body: event });
    if (event.type === "message_start") {
      this.reply.servedBy = event.message.model ?? "";
      // The output count here is only that of the first token.
      this.#readUsage({ ...event.message.usage, output_tokens: null });
    } else if (event.type === "content_block_start") this.#start(event.content_block, event.index);
    else if (event.type === "content_block_delta") this.#add(event.delta, event.index);
    else if (event.type === "content_block_stop") this.reply.isThinking = false;
    else if (event.type === "message_delta") this.#end(event.delta.stop_reason, event.usage);
    else if (event.type === "message") {
      this.reply.servedBy = event.model;
      event.content.forEach((block, index) => this.#start(block, index));
      this.#end(event.stop_reason, event.usage);
    }
  }

  finish(): void {
    // Thinking that was cut off has no signature, and the API would reject it.
    const blocks = [...this.#blocks.values()].filter((item) =>
      item.type !== "thinking" || signedPart(item.block) || this.reply.end === "done"
    );
    if (blocks.some(({ type }) => type === "thinking")) this.reply.opaque.anthropic = this.layoutOf(blocks);
  }

  #start(block: Anthropic.ContentBlock, index: number): void {
    const { reply } = this;
    reply.isThinking = block.type === "thinking";
    if (block.type === "text") this.#add({ type: "text_delta", text: block.text }, index);
    else if (block.type === "thinking") {
      this.#blocks.set(index, { type: "thinking", block: { ...block } });
      reply.characters += 1;
      reply.addReasoning(block.thinking ?? "");
      reply.addSignedReasoning(block.signature ?? "");
    } else if (block.type === "redacted_thinking") {
      this.#blocks.set(index, { type: "thinking", block: { ...block } });
      reply.addSignedReasoning(block.data);
    } else if (block.type === "tool_use") {
      const call = reply.addCall(block);
      this.#blocks.set(index, { type: "call", call });
      if (Object.keys(block.input ?? {}).length > 0) reply.addArguments(call, JSON.stringify(block.input));
    }
  }

  #add(delta: Anthropic.RawContentBlockDelta, index: number): void {
    const { reply } = this;
    if (delta.type === "text_delta" && !this.#blocks.has(index)) this.#blocks.set(index, { type: "text", text: "" });
    const item = this.#blocks.get(index);
    const thinking = item?.type === "thinking" && item.block.type === "thinking" ? item.block : undefined;
    if (delta.type === "text_delta" && item?.type === "text") {
      reply.isThinking = false;
      item.text += delta.text;
      reply.addText(delta.text);
    } else if (delta.type === "input_json_delta" && item?.type === "call") {
      reply.addArguments(item.call, delta.partial_json ?? "");
    } else if (delta.type === "thinking_delta" && thinking) {
      thinking.thinking = `${thinking.thinking ?? ""}${delta.thinking}`;
      reply.addReasoning(delta.thinking);
    } else if (delta.type === "signature_delta" && thinking) {
      thinking.signature = delta.signature;
      reply.addSignedReasoning(delta.signature);
    }
  }

  #end(reason: string | null, usage: object | undefined): void {
    this.#readUsage({ ...usage });
    if (!reason) return;
    this.reply.endReason = reason;
    this.reply.end = Object.hasOwn(ENDS, reason) ? ENDS[reason] : "done";
  }

  /** The counts are running totals. Some hosts end with 0 for the input that they gave at the start. */
  #readUsage(usage: Fields): void {
    const given = Object.entries(usage).filter(([name, count]) =>
      count !== null && !(count === 0 && this.#usage[name])
    );
    this.#usage = { ...this.#usage, ...Object.fromEntries(given) };
    Object.assign(this.reply, readUsage(this.#usage));
  }
}
