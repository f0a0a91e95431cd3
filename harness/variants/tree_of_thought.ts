import { z } from "zod";
import { estimateTokens } from "../agent/tokens.ts";
import { count, mapping } from "../input/schema.ts";
import { asMaterial, consult, type Question } from "../models/consult.ts";
import { countInTurn, defineVariant } from "./variant.ts";

const PROPOSE = {
  task:
    "You help an assistant to plan for the user's last request. Propose as many different next steps for the plan " +
    'as "count" says. Propose none if the plan is complete.',
  form: '{"steps": ["one sentence", ...]}',
  schema: z.object({ steps: z.array(z.string()) }),
};
const VALUE = {
  task:
    "You rate an assistant's plans for the user's last request: one value for each, from 0 (harmful or useless) to 10.",
  form: '{"values": [0 to 10, ...]}',
};

/** Before each turn, a beam search over plans. The agent is given the best. No tool runs during the search. */
export const treeOfThought = defineVariant({
  options: mapping({
    branches: count.max(20).default(3).describe("Candidates at each level."),
    keep: count.default(2).describe("The best candidates, which go on to the next level."),
    depth: count.max(20).default(2).describe("Levels."),
    max_tokens: count.default(20_000).describe("No level starts once the turn's search has used this many."),
  }),
  create({ branches, keep, depth, max_tokens }, { model, notice }) {
    const requests = countInTurn();
    return {
      async beforeRequest(offer, conversation, signal) {
        if (requests(conversation) > 1) return offer;
        const tools = offer.tools.map(({ name, description }) => `${name}: ${description}`);
        let spent = 0;
        const ask = async <T>(question: Omit<Question<T>, "signal">): Promise<T | undefined> => {
          const material = { conversation: asMaterial(conversation.view), tools, ...question.material };
          const { value, reply: { usage, message }, sent } = await consult(model, { ...question, material, signal });
          spent += (usage.prompt ?? estimateTokens(sent)) + (usage.output ?? estimateTokens([message]));
          if (!value) notice("a reply in its search could not be read", "failed");
          return value;
        };

        let beam: string[][] = [[]];
        for (let level = 0; level < depth && spent < max_tokens; level++) {
          const plans: string[][] = [];
          for (const [index, plan] of beam.entries()) {
            // The level's candidates are shared out, and the better plans get the odd ones.
            const count = Math.ceil((branches - index) / beam.length);
            const steps = (await ask({ ...PROPOSE, material: { plan, count } }))?.steps.slice(0, count) ?? [];
            plans.push(...steps.length > 0 ? steps.map((step) => [...plan, step]) : [plan]);
          }
          if (plans.every((plan) => beam.includes(plan))) break;
          const schema = z.object({ values: z.array(z.number()).length(plans.length) });
          const values = (await ask({ ...VALUE, schema, material: { plans } }))?.values;
          if (!values) break;
          beam = [...plans.keys()].sort((a, b) => values[b]! - values[a]!).slice(0, keep).map((index) => plans[index]!);
        }
        const steps = beam[0]!.map((step, index) => `${index + 1}. ${step}`);
        if (steps.length === 0) return offer;
        notice(`a plan of ${steps.length} steps, for ${spent} tokens`);
        return { ...offer, notes: [...offer.notes, ["[A plan to start from]", ...steps].join("\n")] };
      },
    };
  },
});
