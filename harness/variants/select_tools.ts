import type { Message } from "../agent/messages.ts";
import { count, mapping, text } from "../input/schema.ts";
import { rank } from "../text/search.ts";
import { choosingTools, defineVariant, userTurns } from "./variant.ts";

/** The usual constant of reciprocal rank fusion. */
const DAMPING = 60;

/** Offers the `k` tools whose definitions best match the turn. The turn before it fills any places that are left. */
export const selectTools = defineVariant({
  options: mapping({
    k: count.default(8).describe("How many tools to offer. One that is not offered still runs if it is called."),
    embeddings: text.optional().describe(
      "An embedding model on the same backend, to rank by meaning too. DeepSeek and Anthropic have none.",
    ),
  }),
  create: ({ k, embeddings }, { model, notice }) =>
    choosingTools(notice, async (tools, conversation, signal) => {
      if (tools.length <= k) return tools;
      const texts = tools.map(({ name, description, parameters }) =>
        `${name}: ${description} ${Object.keys(parameters.properties ?? {}).join(" ")}`
      );
      const [turn = "", previous = ""] = userTurns(conversation).map(({ content }) => content).reverse();
      const rankings = [[...new Set([...await rank(turn, texts), ...await rank(previous, texts)])]];
      if (embeddings) {
        const messages = [...texts, turn].map((content): Message => ({ role: "user", content }));
        const { message } = await model({ embedding: embeddings, messages, tools: [], signal });
        const likeness: number[] = JSON.parse(message.content);
        rankings.push([...texts.keys()].sort((a, b) => likeness[b]! - likeness[a]!));
      }
      const scores = new Map<number, number>();
      for (const ranking of rankings) {
        for (const [place, index] of ranking.entries()) {
          scores.set(index, (scores.get(index) ?? 0) + 1 / (DAMPING + place));
        }
      }
      const best = [...scores].sort(([, a], [, b]) => b - a).slice(0, k);
      return best.length > 0 ? best.map(([index]) => tools[index]!) : tools;
    }),
});
