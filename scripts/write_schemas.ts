/** Writes schemas/ from the zod schemas. A test fails while they differ. */
import { configSchema } from "../harness/experiment/settings.ts";
import { jsonSchemaText } from "../harness/input/json_schema.ts";
import { taskSchema } from "../harness/task/schema.ts";

Deno.mkdirSync("schemas", { recursive: true });
Deno.writeTextFileSync("schemas/task.schema.json", jsonSchemaText(taskSchema, "harnesslab task"));
Deno.writeTextFileSync("schemas/config.schema.json", jsonSchemaText(configSchema, "harnesslab config"));
