/** Writes schemas/ and the flags of the settings, from the zod schemas. A test fails while they differ. */
import { configSchema, SETTINGS } from "../harness/experiment/settings.ts";
import { jsonSchemaText } from "../harness/input/json_schema.ts";
import { flagsOf } from "../harness/input/settings_table.ts";
import { taskSchema } from "../harness/task/schema.ts";

Deno.mkdirSync("schemas", { recursive: true });
Deno.writeTextFileSync("schemas/task.schema.json", jsonSchemaText(taskSchema, "harnesslab task"));
Deno.writeTextFileSync("schemas/config.schema.json", jsonSchemaText(configSchema, "harnesslab config"));
Deno.writeTextFileSync("harness/cli/setting_flags.json", `${JSON.stringify(flagsOf(SETTINGS), null, 2)}\n`);
