import { z } from "zod";
import { count, mapping, oneOrMore, text } from "../input/schema.ts";
import { asMaterial, consult } from "../models/consult.ts";
import { sendBack } from "./review.ts";
import { countInTurn, defineVariant } from "./variant.ts";

const RUBRIC = ["It is correct", "It does all that was asked", "The tool results bear it out", "It keeps the rules"];
const TASK =
  "You grade an assistant's final answer. Give one score for each line of the rubric, from 1 (not at all) to " +
  "5 (fully). List any error that makes the answer wrong or harmful.";
const FORM = '{"critical_errors": ["..."], "advice": "one sentence", "scores": [1 to 5, ...]}';

/** Grades the answer on a rubric, and has it redone until the mean reaches the threshold with no critical error. */
export const reflect = defineVariant({
  options: mapping({
    rubric: oneOrMore(text).default(RUBRIC).describe("Each line gets a score from 1 to 5."),
    threshold: z.number().min(1).max(5).default(4).describe("The mean score that an answer must reach."),
    rounds: count.default(2).describe("Gradings in one turn, at most."),
  }),
  create({ rubric, threshold, rounds }, { model, notice }) {
    const round = countInTurn();
    const schema = z.object({
      scores: z.array(z.number().min(1).max(5)).length(rubric.length),
      critical_errors: z.array(z.string()),
      advice: z.string().default(""),
    });
    return {
      async beforeFinish({ message }, conversation, signal) {
        if (round(conversation) > rounds) return undefined;
        const material = { conversation: asMaterial(conversation.view.slice(0, -1)), answer: message.content, rubric };
        const { value } = await consult(model, { task: TASK, form: FORM, schema, material, signal });
        if (!value) return void notice("its grades could not be read", "failed");
        const { scores, critical_errors: errors, advice } = value;
        if (errors.length === 0 && scores.reduce((a, b) => a + b) >= threshold * scores.length) return undefined;
        const weak = rubric.flatMap((line, index) =>
          scores[index]! < threshold ? [`${line}: ${scores[index]} of 5.`] : []
        );
        const findings = [...errors, ...weak, advice].join(" ").trim();
        notice(findings);
        return sendBack(findings);
      },
    };
  },
});
