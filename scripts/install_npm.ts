/** Builds dist/npm, which bin/harnesslab.js runs. npm calls this before it packs the package or installs it from git. */
import { bundle, denoBundle, permissions, RUN_FLAGS } from "./bundle.ts";

const BUILD = "dist/npm";

await bundle(BUILD, { kind: "npm" });
Deno.writeTextFileSync(`${BUILD}/flags.json`, JSON.stringify([...RUN_FLAGS, ...permissions()]));
await denoBundle("harness/cli/main.ts", ["--external", "./execute.ts", "-o", `${BUILD}/help.js`]);
await denoBundle("harness/cli/grants.ts", ["-o", `${BUILD}/grants.js`]);
