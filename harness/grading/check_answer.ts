import type { AnswerCheck } from "../task/schema.ts";
import { mentions } from "../text/keywords.ts";
import type { Finding } from "./submission.ts";

/** `answer` is missing when the agent did not finish the turn. */
export function checkAnswer(check: AnswerCheck, answer: string | undefined): Finding {
  if (answer === undefined) return { passed: false, evidence: "there is no final message" };
  const found = (keyword: string): boolean => mentions(answer, keyword);
  const missing = check.answer.find((group) => !group.some(found));
  if (missing) return { passed: false, evidence: `the answer has none of: ${missing.join(", ")}` };
  const wrong = check.not?.find(found);
  if (wrong) return { passed: false, evidence: `the answer also says "${wrong}"` };
  return { passed: true, evidence: `the answer says: ${check.answer.map((group) => group.find(found)).join(", ")}` };
}
