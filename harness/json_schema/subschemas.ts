/** Walking a JSON Schema that someone else wrote. */
import { isMapping } from "../input/mappings.ts";

export type JsonSchema = Readonly<Record<string, unknown>>;

const HOLDS_ONE =
  /^(items|additional(Items|Properties)|unevaluated(Items|Properties)|contains|propertyNames|not|if|then|else)$/;
const HOLDS_LIST = /^(items|prefixItems|anyOf|oneOf|allOf)$/;
const HOLDS_NAMED = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

/** A copy with `change` applied to each schema in it, innermost first. What stands where a schema should becomes `{}`. */
export function mapSchemas(schema: JsonSchema, change: (schema: JsonSchema) => JsonSchema): JsonSchema {
  const inner = (value: unknown): unknown =>
    typeof value === "boolean" ? value : mapSchemas(isMapping(value) ? value : {}, change);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (HOLDS_LIST.test(keyword) && Array.isArray(value)) return [keyword, value.map(inner)];
    if (HOLDS_NAMED.test(keyword) && isMapping(value)) {
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, item]) => [name, inner(item)]))];
    }
    return [keyword, HOLDS_ONE.test(keyword) ? inner(value) : value];
  });
  return change(Object.fromEntries(entries));
}

export function isPointer(ref: unknown): ref is string {
  return typeof ref === "string" && /^#(\/|$)/.test(ref);
}

/** What a `$ref` such as `#/$defs/User` points at. */
export function targetOf(pointer: string, root: JsonSchema): unknown {
  let node: unknown = root;
  for (const part of pointer.split("/").slice(1)) {
    const key = percentDecoded(part).replaceAll("~1", "/").replaceAll("~0", "~");
    node = Object.hasOwn(Object(node), key) ? (node as JsonSchema)[key] : undefined;
  }
  return node;
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export interface ObjectShape {
  readonly properties: JsonSchema;
  readonly required: readonly string[];
}

/** The properties that `root` names, itself or in its branches, and those that every valid object has. */
export function shapeOf(root: JsonSchema): ObjectShape {
  const shapes = new Map<unknown, ObjectShape>();
  const visit = (schema: unknown): ObjectShape => {
    if (shapes.has(schema)) return shapes.get(schema)!;
    // Ends a cycle of references.
    shapes.set(schema, { properties: {}, required: [] });
    if (!isMapping(schema)) return shapes.get(schema)!;
    const own = {
      properties: isMapping(schema.properties) ? schema.properties : {},
      required: listOf<string>(schema.required),
    };
    const parts = [
      own,
      visit(isPointer(schema.$ref) && targetOf(schema.$ref, root)),
      ...listOf(schema.allOf).map(visit),
      eitherOf(listOf(schema.anyOf).map(visit)),
      eitherOf(listOf(schema.oneOf).map(visit)),
    ];
    const required = [...new Set(parts.flatMap(({ required }) => required))];
    shapes.set(schema, { properties: mergedProperties(parts, "allOf"), required });
    return shapes.get(schema)!;
  };
  return visit(root);
}

function eitherOf(branches: readonly ObjectShape[]): ObjectShape {
  const isAlwaysRequired = (name: string): boolean => branches.every(({ required }) => required.includes(name));
  return {
    properties: mergedProperties(branches, "anyOf"),
    required: branches[0]?.required.filter(isAlwaysRequired) ?? [],
  };
}

function mergedProperties(shapes: readonly ObjectShape[], keyword: "allOf" | "anyOf"): JsonSchema {
  const versions = new Map<string, Map<string, unknown>>();
  for (const [name, schema] of shapes.flatMap(({ properties }) => Object.entries(properties))) {
    versions.set(name, (versions.get(name) ?? new Map()).set(JSON.stringify(schema), schema));
  }
  return Object.fromEntries([...versions].map(([name, distinct]) => {
    const schemas = [...distinct.values()];
    return [name, schemas.length === 1 ? schemas[0] : { [keyword]: schemas }];
  }));
}

function listOf<Item = unknown>(value: unknown): Item[] {
  return Array.isArray(value) ? value : [];
}
