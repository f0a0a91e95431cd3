/** Builds dist/npm, which bin/harnesslab.js runs. npm calls this before it packs the package or installs it from git. */
import { bundle, denoBundle, importBuiltIns, RUN_FLAGS } from "./bundle.ts";

const BUILD = "dist/npm";

await bundle(BUILD, { kind: "npm" });
Deno.writeTextFileSync(`${BUILD}/flags.json`, JSON.stringify(RUN_FLAGS));
await denoBundle("harness/cli/launcher.ts", ["-o", `${BUILD}/launcher.js`]);
importBuiltIns(`${BUILD}/launcher.js`);
await denoBundle("harness/cli/help.ts", ["-o", `${BUILD}/help.js`]);
