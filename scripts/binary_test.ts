/** Tests dist/harnesslab, which `deno task compile` or `compile:offline` must have built. */
import assert from "node:assert/strict";
import { builtInIds } from "../harness/task/built_in.ts";
import { finish, ROOT } from "../harness/testing/cli.ts";
import { folder, readLines } from "../harness/testing/folders.ts";

/** The binary, alone in an empty folder, with an empty environment. */
function alone(binary = `${ROOT}dist/harnesslab`) {
  const cwd = folder();
  Deno.copyFileSync(binary, `${cwd}/harnesslab`);
  const options = { cwd, clearEnv: true, stdin: "null", stdout: "piped", stderr: "piped" };
  return { cwd, run: (...args) => finish(new Deno.Command(`${cwd}/harnesslab`, { ...options, args }).spawn()) };
}

Deno.test("the binary runs the mock experiment on its built-in tasks", async () => {
  const { cwd, run } = alone();
  const { code, stdout, stderr } = await run("--out", "out");
  assert.equal(code, 0, stderr);
  const episodes = builtInIds().filter((id) => id.startsWith("coding/")).length * 3;
  assert.match(stdout, new RegExp(`simulated[^]*\\nfull +${episodes}/${episodes} `));
  assert.equal(readLines(`${cwd}/out/episodes.jsonl`).length, episodes * 3);
});

Deno.test("the binary runs verify", async () => {
  const { code, stdout } = await alone().run("verify");
  assert.equal(code, 0, stdout);
  assert.match(stdout, /right work +pass +pass[^]*invoice +ok/);
});

Deno.test("the binary is refused a write outside its folder", async () => {
  const outside = folder();
  const { code, stderr } = await alone().run("--tasks", "invoice", "--out", `${outside}/out`);
  assert.match(
    stderr,
    /outside harnesslab's permissions.\nTo allow it, build the binary again with: HARNESSLAB_ALLOW=/,
  );
  assert.deepEqual([code, [...Deno.readDirSync(outside)]], [2, []]);
});
