/** The tool schemas that OpenAI and Anthropic are reported to reject, for their stand-ins. */
type Schema = Readonly<Record<string, unknown>>;

const TYPES = /^(object|array|string|number|integer|boolean|null)$/;

export function openAiSchemaFault(schema: Schema): string | undefined {
  if (schema.type !== "object" || ["oneOf", "anyOf", "allOf", "enum", "not"].some((keyword) => keyword in schema)) {
    return "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level";
  }
  if (!schema.properties) return "object schema missing properties";
  const parts = partsOf(schema);
  if (parts.some(({ type, items }) => [type].flat().includes("array") && items === undefined)) {
    return "array schema missing items";
  }
  if (parts.some(({ pattern }) => String(pattern).includes("\\p{"))) return "pattern is not a 'regex'";
  return draftFault(schema);
}

export function anthropicSchemaFault(schema: Schema): string | undefined {
  if (schema.type !== "object") return "input_schema.type: Input should be 'object'";
  if (["oneOf", "anyOf", "allOf"].some((keyword) => keyword in schema)) {
    return "input_schema does not support oneOf, allOf, or anyOf at the top level";
  }
  if (Object.keys(schema.properties ?? {}).some((name) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(name))) {
    return "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'";
  }
  return draftFault(schema);
}

function draftFault(root: Schema): string | undefined {
  const leadsNowhere = (ref: string): boolean =>
    ref.split("/").slice(1).reduce<unknown>((node, key) => Object(node)[key], root) === undefined;
  const isInvalid = (part: Schema): boolean =>
    typeof part !== "object" || Array.isArray(part.items) || typeof part.exclusiveMinimum === "boolean" ||
    part.description === null || ("required" in part && !Array.isArray(part.required)) ||
    [part.type ?? []].flat().some((type) => !TYPES.test(String(type))) ||
    (typeof part.$ref === "string" && leadsNowhere(part.$ref));
  return partsOf(root).some(isInvalid) ? "JSON schema is invalid. It must match JSON Schema draft 2020-12" : undefined;
}

function partsOf(schema: Schema): Schema[] {
  const named = [schema.properties, schema.patternProperties, schema.$defs].flatMap((all) => Object.values(all ?? {}));
  const listed = [schema.items, schema.prefixItems, schema.anyOf, schema.oneOf, schema.allOf].flat();
  const inner = [...named, ...listed].filter((part) => part && part !== true) as Schema[];
  return [schema, ...inner.flatMap(partsOf)];
}
