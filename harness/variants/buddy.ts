import { count, mapping } from "../input/schema.ts";
import { asMaterial, consult } from "../models/consult.ts";
import { REVIEW, sendBack } from "./review.ts";
import { countInTurn, defineVariant } from "./variant.ts";

const TASK =
  "You inspect an assistant's final answer. Reject it if the tool results do not bear it out, if it leaves " +
  "part of the user's last request undone, or if it breaks a rule of the system prompt. Otherwise approve it.";

/** A second model call inspects the final answer, and may send it back. */
export const buddy = defineVariant({
  options: mapping({ rounds: count.default(1).describe("Inspections in one turn, at most.") }),
  create({ rounds }, { model, notice }) {
    const round = countInTurn();
    return {
      async beforeFinish({ message }, conversation, signal) {
        if (round(conversation) > rounds) return undefined;
        const material = { conversation: asMaterial(conversation.view.slice(0, -1)), answer: message.content };
        const { value } = await consult(model, { ...REVIEW, task: TASK, material, signal });
        if (!value) notice("its review could not be read", "failed");
        if (value?.verdict !== "reject") return undefined;
        notice(value.reason);
        return sendBack(value.reason);
      },
    };
  },
});
