import assert from "node:assert/strict";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";

/** What harnesslab says when bubblewrap fails with this complaint. */
async function refusalAfter(complaint) {
  const bin = folder({ bwrap: `#!/bin/sh\necho 'bwrap: ${complaint}' >&2\nexit 1\n` });
  Deno.chmodSync(`${bin}/bwrap`, 0o755);
  const cwd = folder({ "task.yaml": "sandbox: system\nprompt: Go.\nchecks: [{ name: c, file: a, equals: b }]\n" });
  const env = { PATH: `${bin}:${Deno.env.get("PATH")}` };
  const { code, stderr } = await cli(["experiment", "--tasks", "."], { cwd, env });
  assert.equal(code, 2, stderr);
  assert.ok(stderr.includes(complaint), stderr);
  return stderr;
}

Deno.test("bubblewrap's complaints on Ubuntu 24.04 name AppArmor, and the profile that allows it", async () => {
  for (
    const text of ["loopback: Failed RTM_NEWADDR: Operation not permitted", "setting up uid map: Permission denied"]
  ) {
    assert.match(await refusalAfter(text), /AppArmor[^]*apparmor_parser -r \/etc\/apparmor.d\/bwrap-userns-restrict/);
  }
});

Deno.test("bubblewrap's other complaints get their own advice", async () => {
  assert.match(await refusalAfter("No permissions to create a new namespace"), /forbids user namespaces/);
  assert.match(await refusalAfter("Unknown option --size"), /install bubblewrap 0.7 or later/);
});
