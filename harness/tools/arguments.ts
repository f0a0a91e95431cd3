/** The arguments of a tool whose JSON Schema comes from a server or a plugin. */
import { type Schema, Validator } from "@cfworker/json-schema";
import { inCurrentDraft } from "../json_schema/drafts.ts";
import { type JsonSchema, mapSchemas } from "../json_schema/subschemas.ts";

/** The names whose `null` the schema does not allow. A null that it allows can mean "clear this field". */
export function forbiddenNulls(args: Readonly<Record<string, unknown>>, parameters: JsonSchema): string[] {
  const nulls = Object.keys(args).filter((name) => args[name] === null);
  if (nulls.length === 0) return [];
  try {
    const validator = new Validator(mapSchemas(parameters, forNullCheck) as Schema, "2020-12", false);
    const faultsIn = (value: object): string[] => validator.validate(value).errors.map((e) => e.instanceLocation);
    const faults = faultsIn(args);
    const suspects = nulls.filter((name) => faults.includes(pointerTo(name)));
    const without = (names: readonly string[]): object =>
      Object.fromEntries(Object.entries(args).filter(([name]) => !names.includes(name)));
    // Of several branches, one may forbid a null that the branch in use allows.
    const isAllowed = (name: string): boolean => faultsIn(without(suspects.filter((n) => n !== name))).length === 0;
    return suspects.filter((name) => !isAllowed(name));
  } catch {
    // A schema that cannot be read, such as one with a broken $ref, forbids nothing.
    return [];
  }
}

function pointerTo(name: string): string {
  return `#/${encodeURI(name.replaceAll("~", "~0").replaceAll("/", "~1"))}`;
}

/** Patterns and formats say nothing about null, and one could run for ever. `nullable` is OpenAPI's way to allow it. */
function forNullCheck(given: JsonSchema): JsonSchema {
  const { pattern: _pattern, format: _format, nullable, ...schema } = inCurrentDraft(given);
  if (nullable !== true) return schema;
  return {
    ...schema,
    ...schema.type !== undefined && { type: [schema.type, "null"].flat() },
    ...Array.isArray(schema.enum) && { enum: [...schema.enum, null] },
  };
}

/** Parses JSON so that a whole number above 2^53, such as an ID, keeps its digits when it is written out again. */
export function parseKeepingDigits(text: string): Record<string, unknown> {
  const { rawJSON } = JSON as unknown as { rawJSON(source: string): unknown };
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    const isRounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
    return isRounded && context?.source ? rawJSON(context.source) : value;
  });
}
