/** From a table of settings to their schema, their defaults and their flags. */
import { z } from "zod";

export interface Setting {
  readonly schema: z.ZodType;
  readonly help: string;
  /** What the flag's value is called in the help, or `true` for a switch. Without it, only a config file can set this. */
  readonly flag?: string | true;
  readonly default?: unknown;
  /** The default in words, where it depends on something else or is too long to show. */
  readonly defaultText?: string;
}

export interface Flag {
  /** What its value is called in the help. A flag with none is a switch. */
  readonly value?: string;
  readonly type?: "number" | "numbers";
  /** It may be given several times. Its values are then joined by NUL, which no argument can hold. */
  readonly repeats?: boolean;
  readonly help: string;
  readonly default?: string | number;
}

type Table = Readonly<Record<string, Setting>>;
type Shape<T extends Table> = { [Name in keyof T]: z.ZodOptional<T[Name]["schema"]> };
type Defaults<T extends Table> = {
  readonly [Name in keyof T as T[Name] extends { default: unknown } ? Name : never]: z.output<T[Name]["schema"]>;
};

/** Every field is optional: a parsed config holds only what the user gave, so that configs can be laid over each other. */
export function shapeOfSettings<T extends Table>(table: T): Shape<T> {
  const fields = Object.entries(table).map(([name, setting]) => {
    const shown = defaultInWords(setting);
    return [name, setting.schema.optional().describe(`${setting.help}.${shown ? ` Default: ${shown}.` : ""}`)];
  });
  return Object.fromEntries(fields);
}

export function defaultsOf<T extends Table>(table: T): Defaults<T> {
  const entries = Object.entries(table).filter(([, setting]) => "default" in setting);
  return Object.fromEntries(entries.map(([name, setting]) => [name, setting.default])) as Defaults<T>;
}

/** The flag of each setting that has one, by the setting's name. A switch that is on by default is turned off with `no-`. */
export function flagsOf(table: Table): Record<string, Flag & { readonly name: string }> {
  const flags = Object.entries(table).filter(([, { flag }]) => flag).map(([key, setting]) => {
    const { flag, help, schema } = setting;
    const name = key.replaceAll("_", "-");
    if (flag !== true) {
      return [key, { name, value: flag, type: numberType(schema), help, default: defaultInWords(setting) }];
    }
    return [key, setting.default ? { name: `no-${name}`, help: `Do not ${help.toLowerCase()}` } : { name, help }];
  });
  return Object.fromEntries(flags);
}

function numberType(schema: z.ZodType): Flag["type"] {
  const { type, anyOf = [] } = z.toJSONSchema(schema, { io: "input" });
  if (type === "integer" || type === "number") return "number";
  return anyOf.some((form) => form.type === "integer") ? "numbers" : undefined;
}

function defaultInWords({ default: value, defaultText }: Setting): string | undefined {
  return defaultText ?? (value === undefined ? undefined : String(value));
}
