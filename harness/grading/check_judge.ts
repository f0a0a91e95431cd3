import { z } from "zod";
import { word } from "../input/schema.ts";
import { consult } from "../models/consult.ts";
import { brief } from "../text/shorten.ts";
import type { Finding, Submission } from "./submission.ts";

const TASK =
  "You grade an assistant's answer to the last of a user's messages. Pass it only if the statement is true of it.";
const FORM = '{"reason": "one sentence", "verdict": "pass" or "fail"}';
const schema = z.object({ reason: z.string().default(""), verdict: word(["pass", "fail"]) });

/** The judge sees the user's messages and the answer, and nothing that tells one arm from another. */
export async function checkJudge(
  statement: string,
  { turns, answer, judge, signal }: Pick<Submission, "judge" | "signal"> & {
    turns: readonly string[];
    answer: string | undefined;
  },
): Promise<Finding> {
  if (answer === undefined || !judge) return { passed: false, evidence: "there is no final message" };
  const material = { messages: turns, answer, statement };
  const { value, reply } = await consult(judge, { task: TASK, form: FORM, schema, material, signal });
  return value
    ? { passed: value.verdict === "pass", evidence: `a model judged: ${brief(value.reason) || value.verdict}` }
    : { passed: false, evidence: `the judgement could not be read: "${brief(reply.message.content, 80)}"` };
}
