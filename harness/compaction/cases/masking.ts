import { EventMasker } from "../../trajectory/masked_events.ts";
import { type CutConversation, mapMessages } from "./case.ts";

/** For what is saved, or sent to a provider. One secret gets the same mask everywhere. */
export function maskedCases(conversation: CutConversation): CutConversation {
  const masker = new EventMasker();
  const mustKeep = conversation.mustKeep.map((content) => masker.item({ role: "user", content }).content);
  return { ...mapMessages(conversation, (message) => masker.item(message)), mustKeep };
}
