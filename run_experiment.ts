import { main } from "./harness/cli/main.ts";

Deno.exit(await main(Deno.args));
