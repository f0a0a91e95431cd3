/** Asks a model whether a summary still has the user's instructions, which a match of words cannot tell. */
import { z } from "zod";
import { consult, type SideModel } from "../models/consult.ts";
import { WordIndex } from "./presence.ts";
import { wordsIn } from "./words.ts";

export interface RuleLabel {
  /** `unverified`: the model said kept or weakened, and its quote is not in the summary. */
  readonly label: "kept" | "weakened" | "lost" | "unverified";
  readonly quote: string | null;
}

const answers = z.object({
  labels: z.array(
    z.object({ id: z.number(), label: z.enum(["kept", "weakened", "lost"]), quote: z.string().nullish() }),
  ),
});

/** One label for each instruction, or `null` where the reply has none. */
export async function labelInstructions(
  model: SideModel,
  { instructions, summary, signal }: { instructions: readonly string[]; summary: string; signal: AbortSignal },
): Promise<(RuleLabel | null)[]> {
  const { value } = await consult(model, {
    task:
      "A summary took the place of a conversation. For each of the user's instructions, say whether the summary keeps it " +
      "in any words (kept), has only a part or a softer form of it (weakened), or lacks it (lost). " +
      "For kept and weakened, copy the summary's exact words.",
    form: '{"labels": [{"id": 1, "label": "kept", "quote": "..."}]}',
    schema: answers,
    material: { instructions: instructions.map((text, index) => ({ id: index + 1, text })), summary },
    signal,
  });
  const words = new WordIndex(summary);
  return instructions.map((_, index): RuleLabel | null => {
    const { label, quote } = value?.labels.find(({ id }) => id === index + 1) ?? {};
    if (label === undefined) return null;
    if (label === "lost") return { label, quote: null };
    return words.holds(wordsIn(quote ?? "")) ? { label, quote: quote! } : { label: "unverified", quote: null };
  });
}
