import assert from "node:assert/strict";
import { ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { scopeFlags } from "./fixed_scope.ts";

/** Which permissions are left after `narrowScope(needs)`, in a process with the fixed scope. */
async function leftAfter(needs) {
  const cwd = folder({
    "main.ts": `import { narrowScope } from "${ROOT}harness/cli/scope.ts";
      narrowScope(${JSON.stringify(needs)});
      const asked = [
        ...["127.0.0.1", "localhost", "api.deepseek.com"].map((host) => ({ name: "net", host })),
        { name: "run", command: "git" },
        { name: "env", variable: "DEEPSEEK_API_KEY" },
      ];
      console.log(asked.filter((one) => Deno.permissions.querySync(one).state === "granted").map((one) => Object.values(one)[1]).join());`,
  });
  const args = ["run", "-q", "--config", `${ROOT}deno.json`, ...scopeFlags(), "main.ts"];
  const { stdout, success } = await new Deno.Command(Deno.execPath(), { args, cwd }).output();
  assert.ok(success);
  return new TextDecoder().decode(stdout).trim();
}

Deno.test("a command keeps only its backend's host, and the mock has no network, programs or variables", async () => {
  assert.equal(await leftAfter({ models: { a: { base_url: "http://mock.invalid", simulated: true } } }), "");
  assert.equal(
    await leftAfter({ models: { a: { base_url: "http://127.0.0.1:1", simulated: false } }, programs: ["bwrap"] }),
    "127.0.0.1",
  );
});
