import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { count, mapping, text } from "../input/schema.ts";

const fields = mapping({
  tool: text.optional().describe("Count only this tool's calls."),
  call: count.default(1).describe("Which call of the episode fails."),
  message: text.default("The tool is temporarily unavailable."),
});

/** A number is short for `call`, and a name for `tool`. */
export const injectionSchema = z.union([
  count.transform((call) => fields.parse({ call })),
  text.transform((tool) => fields.parse({ tool })),
  z.boolean().transform((on) => on ? fields.parse({}) : undefined),
  fields,
]);
export type Injection = z.output<typeof fields>;

/** `tools`, of which one call fails without running. It is no hook, since the call must count as having reached its tool. */
export function withInjectedError(
  tools: readonly Tool[],
  injection: Injection,
  onInject: (tool: string) => void,
): Tool[] {
  let calls = 0;
  return tools.map((tool) =>
    (injection.tool ?? tool.name) !== tool.name ? tool : {
      ...tool,
      run(call, signal) {
        if (++calls !== injection.call) return tool.run(call, signal);
        onInject(tool.name);
        return Promise.resolve({ ok: false, content: `Error: ${injection.message}` });
      },
    }
  );
}
