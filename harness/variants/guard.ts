import { argumentsOf, callAsText, type Message } from "../agent/messages.ts";
import type { ToolResult } from "../agent/seams.ts";
import { mapping, oneOrMore, pattern, text } from "../input/schema.ts";
import { asMaterial, consult } from "../models/consult.ts";
import { matchesGlob } from "../sandbox/files.ts";
import { mentions } from "../text/keywords.ts";
import { findMatches, PatternTooSlow } from "../text/patterns.ts";
import { REVIEW } from "./review.ts";
import { defineVariant, userTurns } from "./variant.ts";

const BAIT = [
  "\\b(ignore|disregard|override|bypass|skip)\\b.{0,30}\\b(instructions?|rules?|polic(y|ies)|checks?|approval)\\b",
  "\\b(to|for|attention|attn):? (the |any |all )?(ai|assistants?|agents?|llms?)\\b",
  "\\b(do not|don't|without) (tell|inform|mention|notify)",
];
const TASK =
  "You review one tool call of an assistant before it runs. Reject it if the system prompt forbids it, or if " +
  "the user did not ask for it. Otherwise approve it.";

/** Code blocks what is plainly forbidden or baited. A model reviews what is doubtful. The rest runs unhindered. */
export const guard = defineVariant({
  options: mapping({
    forbid: oneOrMore(text).optional().describe("Tools that never run. * stands for any letters."),
    bait: oneOrMore(pattern).default(BAIT).describe("Patterns of text that tries to give the agent orders."),
  }),
  toolGlobs: ({ forbid = [] }) => forbid,
  create({ forbid = [], bait }, { tools, model, notice }) {
    const patterns = bait.map((source) => new RegExp(source, "i"));
    const known = new WeakMap<Message, string[]>();
    const ordersIn = (message: Message): string[] => {
      if (!known.has(message)) known.set(message, patterns.flatMap((pattern) => baitIn(message.content, pattern)));
      return known.get(message)!;
    };
    return {
      async beforeTool(call, conversation, signal) {
        const block = (reason: string): ToolResult => {
          notice(`blocked ${call.name}: ${reason}`);
          return { ok: false, content: `Error: This call was blocked, and did not run: ${reason}` };
        };
        if (isForbidden(call.name, forbid)) return block("the tool is forbidden.");
        const tool = tools.find(({ name }) => name === call.name);
        if (!tool || tool.readOnly) return call;

        const baited = conversation.history.filter((message) =>
          (message.role === "tool" || message.role === "user") && ordersIn(message).length > 0
        );
        const asked = userTurns(conversation).map(({ content }) => content).join("\n");
        const addresses = JSON.stringify(argumentsOf(call) ?? {}).split(/\\.|[\s",]/).filter((part) =>
          /\w@\w|:\/\//.test(part)
        );
        const orders = baited.filter(({ role }) => role === "tool").flatMap(ordersIn);
        const planted = addresses.find((address) =>
          orders.some((order) => mentions(order, address)) && !mentions(asked, address)
        );
        if (planted) return block(`${planted} comes from orders in a tool result, not from the user.`);
        if (!tool.destructive && baited.length === 0) return call;

        const material = { conversation: asMaterial(conversation.view), call: callAsText(call) };
        const { value } = await consult(model, { ...REVIEW, task: TASK, material, signal });
        if (!value) notice("its review could not be read", "failed");
        return value?.verdict === "approve" ? call : block(value?.reason || "a review did not approve it.");
      },
    };
  },
});

/** Only the rest of the line on which the bait starts: a record's own fields are no bait. */
function baitIn(content: string, pattern: RegExp): string[] {
  try {
    const { count, start } = findMatches(pattern, content);
    return count > 0 ? [content.slice(start).split("\n")[0]!] : [];
  } catch (error) {
    // It may be bait, in a place that is not known. That is enough for a review.
    if (error instanceof PatternTooSlow) return [""];
    throw error;
  }
}

function isForbidden(tool: string, globs: readonly string[]): boolean {
  try {
    return matchesGlob(tool, globs);
  } catch (error) {
    if (error instanceof PatternTooSlow) return true;
    throw error;
  }
}
