/** The kinds of value that several parts of task.yaml have. */
import { z } from "zod";
import { oneOrMore, text } from "../input/schema.ts";
import { insidePath } from "../sandbox/workspace.ts";

export const globs = oneOrMore(text);
export const path = text.transform((value, context) => {
  try {
    return insidePath(value);
  } catch {
    context.addIssue({ code: "custom", message: "must be a path inside the workspace, such as src/main.ts" });
    return value;
  }
});
/** YAML reads `42` as a number, but as a keyword it can only mean its digits. */
export const keyword = z.union([z.int().transform(String), text]);
export const keywords = oneOrMore(keyword);
