/** From a table of settings to their schema and their defaults. */
import type { z } from "zod";

export interface Setting {
  readonly schema: z.ZodType;
  readonly help: string;
  /** What the flag's value is called in the help, or `true` for a switch. Without it, only a config file can set this. */
  readonly flag?: string | true;
  readonly default?: unknown;
  /** The default in words, where it depends on something else or is too long to show. */
  readonly defaultText?: string;
}

type Table = Readonly<Record<string, Setting>>;
type Shape<T extends Table> = { [Name in keyof T]: z.ZodOptional<T[Name]["schema"]> };
type Defaults<T extends Table> = {
  readonly [Name in keyof T as T[Name] extends { default: unknown } ? Name : never]: z.output<T[Name]["schema"]>;
};

/** Every field is optional: a parsed config holds only what the user gave, so that configs can be laid over each other. */
export function shapeOfSettings<T extends Table>(table: T): Shape<T> {
  const fields = Object.entries(table).map(([name, { schema, help, flag, default: value, defaultText }]) => {
    const shown = defaultText ?? (value === undefined ? undefined : String(value));
    const description = shown ? `${help}. Default: ${shown}.` : `${help}.`;
    const about = flag && { "x-flag": { value: flag === true ? undefined : flag, help, default: shown } };
    return [name, schema.optional().meta({ description, ...about })];
  });
  return Object.fromEntries(fields);
}

export function defaultsOf<T extends Table>(table: T): Defaults<T> {
  const entries = Object.entries(table).filter(([, setting]) => "default" in setting);
  return Object.fromEntries(entries.map(([name, setting]) => [name, setting.default])) as Defaults<T>;
}
