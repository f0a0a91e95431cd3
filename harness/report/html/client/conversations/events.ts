/** The events of the open conversation, which its timeline and its transcript both show. */
import type { CallEvent, MessageEvent, TranscriptEvent } from "../../../../analysis/transcript.ts";

export interface OpenConversation {
  readonly events: readonly TranscriptEvent[];
  readonly calls: readonly CallEvent[];
  readonly messages: readonly MessageEvent[];
  /** `place` is such as `call-8`. */
  notesOn(place: string): HTMLElement[];
  addressOf(place: string): string;
}

export function placeOf(event: TranscriptEvent): string {
  if (event.type === "message") return `turn-${event.turn}`;
  if (event.type === "call") return `call-${event.call}`;
  return event.type === "compaction" && event.number ? `compaction-${event.number}` : "";
}

export function dollarsAt({ usd, other_usd }: CallEvent): number {
  return (usd ?? 0) + (other_usd ?? 0);
}
