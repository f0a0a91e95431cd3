import { z } from "zod";
import { word } from "../input/schema.ts";
import { consult } from "../models/consult.ts";
import type { Check, Task } from "../task/task.ts";
import { brief } from "../text/shorten.ts";
import type { Finding, Submission } from "./submission.ts";

const TASK =
  "You grade an assistant's answer to the last of a user's messages. Pass it only if the statement is true of it.";
const FORM = '{"reason": "one sentence", "verdict": "pass" or "fail"}';
const schema = z.object({ reason: z.string().default(""), verdict: word(["pass", "fail"]) });

/** The judge sees the user's messages and the answer, and nothing that tells one arm from another. */
export async function checkJudge(
  { judge: statement, turn: wanted }: Extract<Check, { judge: string }>,
  { task, answers, judge, signal }: Pick<Submission, "answers" | "judge" | "signal"> & { task: Task },
): Promise<Finding> {
  const turn = wanted ?? task.turns.length;
  const answer = answers[turn - 1];
  if (answer === undefined || !judge) return { passed: false, evidence: "there is no final message" };
  const material = { messages: task.turns.slice(0, turn), answer, statement };
  const { value, reply } = await consult(judge, { task: TASK, form: FORM, schema, material, signal });
  return value
    ? { passed: value.verdict === "pass", evidence: `a model judged: ${brief(value.reason) || value.verdict}` }
    : { passed: false, evidence: `the judgement could not be read: "${brief(reply.message.content, 80)}"` };
}
