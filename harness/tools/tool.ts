import { z } from "zod";
import { argumentsOf, type ToolCall } from "../agent/messages.ts";
import type { Tool, ToolResult, ToolSpec } from "../agent/seams.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { brief, cut } from "../text/shorten.ts";

/** Characters in one result, about 3,000 tokens: the same for every tool and every strategy. */
export const MAX_RESULT = 12_000;
/** What a tool may fill, leaving room for its note on what was cut. */
export const MAX_BODY = MAX_RESULT - 400;

export interface ToolDefinition<Shape extends z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  readonly parameters: Shape;
  readonly readOnly?: boolean;
  /** What it does may not be undone. */
  readonly destructive?: boolean;
  /** Plain text is a success. Throw `Refusal` for a request that the model can fix. */
  run(
    args: z.output<z.ZodObject<Shape>>,
    signal: AbortSignal,
  ): string | ToolResult | Promise<string | ToolResult>;
}

/** What a tool's definition fixes, whatever it is later bound to. */
const schemas = new WeakMap<z.ZodRawShape, { schema: z.ZodType; parameters: Record<string, unknown> }>();

/** A tool that validates its arguments, turns refusals into observations, and caps its output. */
export function defineTool<Shape extends z.ZodRawShape>(definition: ToolDefinition<Shape>): Tool {
  const shape = definition.parameters;
  if (!schemas.has(shape)) schemas.set(shape, describe(shape));
  return toolOf({ ...definition, ...schemas.get(shape)! });
}

/** The same, for a tool whose JSON Schema is given. `schema` checks the same as `parameters` says. */
export function toolOf(
  definition:
    & ToolSpec
    & Pick<ToolDefinition<z.ZodRawShape>, "readOnly" | "destructive">
    & {
      schema: z.ZodType;
      /** The arguments to leave out. Default: each null, which models send for an argument that they do not mean. */
      leftOut?(args: Readonly<Record<string, unknown>>): readonly string[];
      run(
        args: Record<string, unknown>,
        signal: AbortSignal,
        call: ToolCall,
      ): string | ToolResult | Promise<string | ToolResult>;
    },
): Tool {
  const { name, description, parameters, schema, readOnly = false, destructive = false } = definition;
  const usage = `${name} takes {${Object.keys(parameters.properties ?? {}).join(", ")}}.`;
  return {
    name,
    description,
    parameters,
    readOnly,
    destructive,
    async run(call, signal) {
      try {
        const given = argumentsOf(call);
        if (!given) {
          throw new Refusal(
            `The arguments are not a complete JSON object, so nothing was run. If they were cut off, send less at once. ${usage}`,
          );
        }
        const leftOut = definition.leftOut?.(given) ?? Object.keys(given).filter((key) => given[key] === null);
        for (const key of leftOut) delete given[key];
        const args = schema.safeParse(given);
        if (!args.success) {
          const faults = args.error.issues.map(({ path, message }) => [...path, message].join(": "));
          throw new Refusal(`Nothing was run. ${brief(faults.join("; "), 400)}. ${usage}`);
        }
        const result = await definition.run(args.data as Record<string, unknown>, signal, call);
        return capped(typeof result === "string" ? { ok: true, content: result } : result);
      } catch (error) {
        if (error instanceof Refusal) return capped({ ok: false, content: `Error: ${error.message}` });
        throw error;
      }
    },
  };
}

function describe(shape: z.ZodRawShape): { schema: z.ZodType; parameters: Record<string, unknown> } {
  const schema = z.strictObject(shape);
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
    io: "input",
    // The bounds of a safe integer cost tokens in every request, and tell the model nothing.
    override: ({ jsonSchema }) => void (jsonSchema.maximum === Number.MAX_SAFE_INTEGER && delete jsonSchema.maximum),
  });
  return { schema, parameters };
}

function capped({ ok, content }: ToolResult): ToolResult {
  const over = content.length - MAX_BODY;
  const text = content.length > MAX_RESULT
    ? `${cut(content, MAX_BODY)}\n[${over} more characters were cut. Ask for less at once.]`
    : content;
  return { ok, content: text.toWellFormed() || "(no output)" };
}

/** As many whole lines as fit in one result. `lines` is read no further than that. */
export function fitLines(lines: Iterable<string>): { kept: string[]; complete: boolean } {
  const kept: string[] = [];
  let size = 0;
  for (const line of lines) {
    size += line.length + 1;
    if (size > MAX_BODY) return { kept, complete: false };
    kept.push(line);
  }
  return { kept, complete: true };
}

export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** The lines of a text, with no empty one after its last line break. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
