/**
 * Providers take only a part of JSON Schema, and reject the whole request for one tool. The schema is adapted only as it
 * is sent, since stored traces name requests by a hash of the tools as they are. No parameter is renamed or wrapped, so
 * a call needs no change on its way back.
 */
import { isMapping } from "../../input/mappings.ts";
import { inCurrentDraft } from "../../json_schema/drafts.ts";
import { isPointer, type JsonSchema, mapSchemas, shapeOf, targetOf } from "../../json_schema/subschemas.ts";
import { literalPattern } from "../../text/literal_pattern.ts";

const REJECTED_AT_TOP = ["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"];
/** OpenAI reads patterns as Python does, which has no Unicode classes and names its groups in another way. */
const REJECTED_PATTERN = /\\[pP]\{|\\u\{|\(\?<[A-Za-z_]/;
const CLAUDE_PROPERTY_NAME = /^[\w.-]{1,64}$/;

/** Every request has the same tools, so each schema is adapted once. */
const adaptedSchemas = { claude: new WeakMap<JsonSchema, JsonSchema>(), others: new WeakMap<JsonSchema, JsonSchema>() };

/** A schema that providers take already comes back with the same text. */
export function acceptedSchema(given: JsonSchema, { isClaude }: { isClaude: boolean }): JsonSchema {
  const adapted = isClaude ? adaptedSchemas.claude : adaptedSchemas.others;
  if (!adapted.has(given)) {
    const flat = withPlainTop(mapSchemas(given, acceptedPart));
    adapted.set(given, withWorkingRefs(isClaude ? withClaudeNames(flat) : flat, given));
  }
  return adapted.get(given)!;
}

function acceptedPart(given: JsonSchema): JsonSchema {
  const schema = inCurrentDraft(given);
  const lacksItems = [schema.type].flat().includes("array") && schema.items === undefined;
  const whole = lacksItems ? { ...schema, items: {} } : schema;
  return REJECTED_PATTERN.test(String(schema.pattern)) ? movedToDescription(whole, ["pattern"]) : whole;
}

/** One object with the properties of all branches. */
function withPlainTop(schema: JsonSchema): JsonSchema {
  const { properties, required } = shapeOf(schema);
  return {
    ...movedToDescription(schema, REJECTED_AT_TOP),
    type: "object",
    properties,
    ...required.length > 0 && { required },
  };
}

/** The model can still read what the provider would reject. */
function movedToDescription(schema: JsonSchema, keywords: readonly string[]): JsonSchema {
  const entries = Object.entries(schema);
  const moved = entries.filter(([keyword]) => keywords.includes(keyword));
  if (moved.length === 0) return schema;
  const note = `Must also fit this JSON Schema: ${JSON.stringify(Object.fromEntries(moved))}`;
  return {
    ...Object.fromEntries(entries.filter(([keyword]) => !keywords.includes(keyword))),
    description: schema.description ? `${schema.description}\n${note}` : note,
  };
}

/** A name such as `$filter` becomes a pattern that matches only that name, which means the same. */
function withClaudeNames(schema: JsonSchema): JsonSchema {
  const entries = Object.entries(schema.properties as JsonSchema);
  const rejected = entries.filter(([name]) => !CLAUDE_PROPERTY_NAME.test(name));
  if (rejected.length === 0) return schema;
  const patterns = rejected.map(([name, value]) => [`^${literalPattern(name)}$`, value]);
  return {
    ...schema,
    properties: Object.fromEntries(entries.filter(([name]) => CLAUDE_PROPERTY_NAME.test(name))),
    patternProperties: { ...schema.patternProperties as JsonSchema, ...Object.fromEntries(patterns) },
  };
}

/** A `$ref` to a part that has moved gets a copy of it in `$defs`. One that never led anywhere is left out. */
function withWorkingRefs(adapted: JsonSchema, given: JsonSchema): JsonSchema {
  const names = new Map<string, string>();
  const copies: Record<string, JsonSchema> = {};
  const relink = (schema: JsonSchema): JsonSchema => {
    const { $ref, ...rest } = schema;
    if (!isPointer($ref) || targetOf($ref, adapted) !== undefined) return schema;
    const target = targetOf($ref, given);
    if (!isMapping(target)) return rest;
    if (!names.has($ref)) {
      const name = `moved_${names.size + 1}`;
      names.set($ref, name);
      copies[name] = mapSchemas(target, (part) => relink(acceptedPart(part)));
    }
    return { ...schema, $ref: `#/$defs/${names.get($ref)}` };
  };
  const linked = mapSchemas(adapted, relink);
  return names.size === 0 ? linked : { ...linked, $defs: { ...linked.$defs as JsonSchema, ...copies } };
}
