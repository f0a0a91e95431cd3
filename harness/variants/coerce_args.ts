import { z } from "zod";
import { argumentsOf } from "../agent/messages.ts";
import { isMapping } from "../input/mappings.ts";
import { byName, mapping, text } from "../input/schema.ts";
import { defineVariant } from "./variant.ts";

interface Schema {
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
}

/** Text in which spaces matter. */
const VERBATIM = /content|text|code|command|pattern|body/i;

/** Fixes a call's arguments before they are validated, wherever the tool's schema leaves only one reading. */
export const coerceArgs = defineVariant({
  options: mapping({
    aliases: byName(z.string(), text).default({}).describe("The parameter that each wrong name stands for."),
  }),
  create: ({ aliases }, { tools, notice }) => ({
    beforeTool(call) {
      const tool = tools.find(({ name }) => name === call.name);
      const given = argumentsOf(call);
      const fixed = tool && given && JSON.stringify(fix(given, tool.parameters, { name: "", aliases }));
      if (!fixed || fixed === JSON.stringify(given)) return call;
      notice(`${call.name} ${fixed}`);
      return { ...call, arguments: fixed };
    },
  }),
});

function fix(value: unknown, schema: Schema, at: { name: string; aliases: Record<string, string> }): unknown {
  const { properties } = schema;
  if (isMapping(value) && properties) {
    const free = Object.keys(properties).filter((name) => !Object.hasOwn(value, name));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        const name = Object.hasOwn(properties, key) ? key : meant(key, free, at.aliases);
        return name ? [name, fix(item, properties[name]!, { ...at, name })] : [key, item];
      }),
    );
  }
  const takes = (type: string): boolean => [schema.type].flat().includes(type);
  if (Array.isArray(value)) return value.map((item) => fix(item, schema.items ?? {}, at));
  if (typeof value === "number" && schema.type === "string") return String(value);
  if (typeof value !== "string") return value;

  const word = value.trim();
  const option = schema.enum?.find((option) => String(option).toLowerCase() === word.toLowerCase());
  if (option !== undefined && !schema.enum!.includes(value)) return option;
  if (takes("string")) return VERBATIM.test(at.name) ? value : word;
  if (takes("boolean") && /^(true|false)$/i.test(word)) return word.toLowerCase() === "true";
  // Up to 15 digits, a number is exact.
  if ((takes("number") || takes("integer")) && /^-?\d+(\.\d+)?$/.test(word) && word.length <= 15) return Number(word);
  return value;
}

/** The one free parameter that `key` names: by an alias, another spelling, or as `id` names `employee_id`. */
function meant(key: string, free: string[], aliases: Record<string, string>): string | undefined {
  const words = (name: string): string => `_${name.trim().replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_").toLowerCase()}`;
  const [first, second] = free.filter((name) =>
    aliases[key] === name || words(name).endsWith(words(key)) || words(key).endsWith(words(name))
  );
  const name = second ? undefined : first;
  if (name) free.splice(free.indexOf(name), 1);
  return name;
}
