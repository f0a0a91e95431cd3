import type { Transport } from "@modelcontextprotocol/client";
import { isMapping } from "../input/mappings.ts";

/**
 * The SDK refuses a whole list of tools for one schema that lacks `type: object`, as a union does, or that has
 * `required: null`, as Go writes an empty list. This fixes those before the SDK reads them. Call it once connected.
 */
export function acceptLooseSchemas(transport: Transport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    const tools = "result" in message ? message.result.tools : undefined;
    for (const tool of Array.isArray(tools) ? tools.filter(isMapping) : []) {
      const schema = isMapping(tool.inputSchema) ? tool.inputSchema : {};
      schema.type = "object";
      if (!isMapping(schema.properties)) delete schema.properties;
      if (!Array.isArray(schema.required)) delete schema.required;
      tool.inputSchema = schema;
    }
    deliver?.(message, extra);
  };
}
