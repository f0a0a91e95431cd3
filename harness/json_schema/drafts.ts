/** Bringing a JSON Schema of an older draft, or with common slips, to draft 2020-12. */
import { isMapping } from "../input/mappings.ts";
import type { JsonSchema } from "./subschemas.ts";

const TYPES: readonly unknown[] = ["object", "array", "string", "number", "integer", "boolean", "null"];

const VALID_VALUES: readonly (readonly [RegExp, (value: unknown) => boolean])[] = [
  [/^type$/, (value) => [value].flat().length > 0 && [value].flat().every((name) => TYPES.includes(name))],
  [/^(title|description|format|pattern|\$ref)$/, (value) => typeof value === "string"],
  [/^(minimum|maximum|exclusiveM(in|ax)imum|multipleOf)$/, (value) => typeof value === "number"],
  [/^(min|max)(Length|Items|Properties)$/, (value) => Number.isInteger(value) && Number(value) >= 0],
  [/^(required|enum|examples)$/, Array.isArray],
  [/^(anyOf|oneOf|allOf|prefixItems)$/, (value) => Array.isArray(value) && value.length > 0],
  [/^(properties|patternProperties|\$defs|definitions)$/, isMapping],
  [/^(uniqueItems|deprecated|readOnly|writeOnly)$/, (value) => typeof value === "boolean"],
];

/** For `mapSchemas`. A keyword with a value that it cannot have is left out. A valid schema stays as it is. */
export function inCurrentDraft(given: JsonSchema): JsonSchema {
  const schema = { ...given };
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = schema.additionalItems ?? {};
    delete schema.additionalItems;
  }
  for (const [exclusive, bound] of [["exclusiveMinimum", "minimum"], ["exclusiveMaximum", "maximum"]] as const) {
    if (schema[exclusive] !== true) continue;
    schema[exclusive] = schema[bound];
    delete schema[bound];
  }
  if (Array.isArray(schema.required)) schema.required = [...new Set(schema.required.map(String))];
  const isValid = ([keyword, value]: [string, unknown]): boolean =>
    VALID_VALUES.find(([keywords]) => keywords.test(keyword))?.[1](value) ?? true;
  return Object.fromEntries(Object.entries(schema).filter(isValid));
}
