import { z } from "zod";
import { Refusal } from "../sandbox/workspace.ts";
import { hasMatch, PatternTooSlow } from "../text/patterns.ts";

class LimitedRegExp extends RegExp {
  override test(text: string): boolean {
    try {
      return hasMatch(this, text);
    } catch (error) {
      throw error instanceof PatternTooSlow ? new Refusal(`Nothing was run: ${error.message}.`) : error;
    }
  }
}

/** Checks a JSON Schema, with a time limit on its `pattern` and `patternProperties`. */
export function limitedSchema(schema: Record<string, unknown>): z.ZodType {
  // zod compiles them with the global `RegExp`, and has no option for another.
  const original = RegExp;
  Object.assign(globalThis, { RegExp: LimitedRegExp });
  try {
    return z.fromJSONSchema(schema);
  } finally {
    Object.assign(globalThis, { RegExp: original });
  }
}
