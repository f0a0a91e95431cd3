import { z } from "zod";
import { word } from "../input/schema.ts";

/** How a reviewer answers. */
export const REVIEW = {
  form: '{"reason": "one sentence", "verdict": "approve" or "reject"}',
  schema: z.object({ reason: z.string().default(""), verdict: word(["approve", "reject"]) }),
};

/**
 * What the agent is told after a review. The user sees only the next answer, so that must be whole.
 * Stored traces replay only while these words stay as they are.
 */
export function sendBack(findings: string): string {
  return `A review found a fault in your answer: ${findings}\nMend it, with tools if need be, and give the whole answer again.`;
}
