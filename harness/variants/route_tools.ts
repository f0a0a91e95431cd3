import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { byName, mapping, oneOrMore, text } from "../input/schema.ts";
import { mentions } from "../text/keywords.ts";
import { choosingTools, defineVariant, userTurns } from "./variant.ts";

const ABOUT_EARLIER_TURNS = new RegExp(
  "\\b(what|which|who|how \\w+)\\b[^.?!]{0,60}\\b(did (i|you|we) (just |first )?(say|ask|tell|mention)|" +
    "(i|you|we) (just |first )?(said|asked|told|mentioned))\\b|\\b(recap|summari[sz]e) (our|this) (conversation|chat)\\b",
  "i",
);
const VERB = /^(get|list|search|find|create|add|update|set|delete|remove|send|request|close|export|issue|by|all|to)$/;

/** Offers the core tools, and those of each domain that the turn names. A domain is an MCP server. */
export const routeTools = defineVariant({
  options: mapping({
    core: oneOrMore(text).default(["core"]).describe("Servers or tools that stay, besides those of no server."),
    keywords: byName(z.string(), oneOrMore(text)).default({})
      .describe("Words that name each server's domain, besides the nouns in its tools' names."),
  }),
  create: ({ core, keywords }, { notice }) =>
    choosingTools(notice, (tools, conversation) => {
      const turns = userTurns(conversation).map(({ content }) => content);
      if (turns.length > 1 && ABOUT_EARLIER_TURNS.test(turns.at(-1)!)) return [];
      const isCore = ({ name, server }: Tool): boolean => !server || core.includes(server) || core.includes(name);
      const names = (turn: string, { name, server }: Tool): boolean =>
        [
          server!,
          ...name.split(/[_-]/).filter((word) => !VERB.test(word)),
          ...Object.hasOwn(keywords, server!) ? keywords[server!]! : [],
        ]
          .some((word) => [word, `${word}s`, word.replace(/s$/, "")].some((form) => mentions(turn, form)));
      // A follow-up that names no domain stays in the last one. With none so far, nothing can be ruled out.
      for (const turn of turns.toReversed()) {
        const domains = tools.filter((tool) => !isCore(tool) && names(turn, tool)).map(({ server }) => server);
        if (domains.length > 0) return tools.filter((tool) => isCore(tool) || domains.includes(tool.server));
      }
      return tools;
    }),
});
