/** The format of a SWE-bench instance file: JSON Lines, or a JSON list. */
import { z } from "zod";
import { UsageError } from "../../input/errors.ts";
import { decodeText, readUserFile } from "../../input/files.ts";
import { parsed, parseJson, parseJsonLines } from "../../input/json.ts";
import { text } from "../../input/schema.ts";

/** The published data has each list as JSON inside a text. */
const testList = z.preprocess((value) => {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}, z.array(z.string(), "must be a list of test names"));

const instanceShape = z.object({
  instance_id: text.regex(/^\w[\w.-]*$/, "must be letters, digits, dots and dashes"),
  base_commit: text,
  problem_statement: text,
  patch: text,
  test_patch: z.string(),
  FAIL_TO_PASS: testList,
  PASS_TO_PASS: testList.default([]),
});

export type Instance = z.output<typeof instanceShape>;

export function readInstances(path: string): Instance[] {
  if (/\.(parquet|arrow)$/i.test(path)) {
    throw new UsageError(`${path}: is not JSON. Export it as JSON Lines, as with Dataset.to_json() in Python`);
  }
  const content = decodeText(readUserFile(path), path).trim();
  const isOneValue = content.startsWith("[") || /^\{\s*\n/.test(content);
  const entries = isOneValue
    ? [parseJson(content, path)].flat().map((value, index) => ({ value, place: `${path}: instance ${index + 1}` }))
    : parseJsonLines(content, path).map(({ value, line }) => ({ value, place: `${path}:${line}` }));
  if (entries.length === 0) throw new UsageError(`${path}: holds no instance`);
  const instances = entries.map(({ value, place }) => parsed(value, { shape: instanceShape, place }));
  // Published files can hold one instance twice.
  return [...new Map(instances.map((instance) => [instance.instance_id, instance])).values()];
}
