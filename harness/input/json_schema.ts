import { z } from "zod";

/** The JSON Schema of a file as it is typed, for editors. */
export function jsonSchemaText(schema: z.ZodType, title: string): string {
  return `${JSON.stringify({ title, ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }) }, null, 2)}\n`;
}
