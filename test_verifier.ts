import { main } from "./harness/cli/main.ts";

Deno.exit(await main(["verify", ...Deno.args]));
