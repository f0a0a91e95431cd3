import assert from "node:assert/strict";
import { digestOf } from "../sandbox/contents.ts";
import { fileOf } from "../sandbox/files.ts";
import { ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";
import { Transactions } from "./transaction.ts";

const version = (text) => text === null ? null : { digest: digestOf(fileOf(text)), mode: 0o644 };
const state = (cwd) => sh("grep -r '' --exclude-dir=.harnesslab . | sort", cwd);

/** A program that applies `[path, before, after]` rows in the current folder. */
const applying = (rows, first = "") => `
  import { Transactions } from "${import.meta.resolve("./transaction.ts")}";
  ${first}
  const changes = ${
  JSON.stringify(
    rows.map(([path, before, after]) => ({ path, before: version(before), after: version(after), text: after })),
  )
};
  const contentOf = ({ text }) => ({ bytes: new TextEncoder().encode(text.repeat(globalThis.times ?? 1)) });
  await new Transactions(Deno.cwd()).apply(changes, { contentOf }).catch((error) => console.log(error.message));`;

Deno.test("a kill between any two renames is taken back at the next start", async () => {
  const rows = [["a", "A", "B"], ["b", "B", "A"], ["c", "C", null], ["c/inner", null, "C"], ["d/inner", "D", null], [
    "d",
    null,
    "D",
  ]];
  const files = { a: "A", b: "B", c: "C", "d/inner": "D" };
  const whole = state(folder(files));
  const states = await Promise.all([1, 2, 3, 4, 5].map(async (fatal) => {
    const cwd = folder(files);
    const killer = `const rename = Deno.renameSync; let count = 0;
      Deno.renameSync = (from, to) => to.includes(".harnesslab") || ++count < ${fatal} ? rename(from, to) : Deno.kill(Deno.pid, "SIGKILL");`;
    await new Deno.Command(Deno.execPath(), {
      args: ["eval", "--config", `${ROOT}deno.json`, applying(rows, killer)],
      cwd,
    }).output();
    const left = state(cwd);
    await new Transactions(cwd).recover();
    return { left, recovered: state(cwd) };
  }));
  assert.equal(new Set(states.map(({ left }) => left)).size, 5);
  assert.deepEqual(states.map(({ recovered }) => recovered), [
    whole,
    whole,
    whole,
    whole,
    "./a:B\n./b:A\n./c/inner:C\n./d:D\n",
  ]);
});

Deno.test("a set whose last write fails is taken back at once", async () => {
  const cwd = folder({ a: "A", "full/ignored": "mine" });
  const changes = [{ path: "a", before: version("A"), after: version("new") }, {
    path: "full",
    before: null,
    after: version("new"),
  }];
  await assert.rejects(
    new Transactions(cwd).apply(changes, { contentOf: () => fileOf("new") }),
    /could not be written/,
  );
  assert.equal(state(cwd), "./a:A\n./full/ignored:mine\n");
});

Deno.test("system sandbox: a full disk leaves the old files whole", { ignore: noBubblewrap() }, async () => {
  const disk = folder();
  const program = applying([["a", "A", "new"], ["b", "B", "new"]], "globalThis.times = 200_000;");
  const script = `cd ${disk}; printf A > a; printf B > b; "$0" eval --config ${ROOT}deno.json "$1"; cat a b; ls -A`;
  const args = [
    "--dev-bind",
    "/",
    "/",
    "--size",
    "1000000",
    "--tmpfs",
    disk,
    "sh",
    "-c",
    script,
    Deno.execPath(),
    program,
  ];
  const { stdout } = await new Deno.Command("bwrap", { args }).output();
  assert.equal(
    new TextDecoder().decode(stdout),
    "it could not be written: No space left on device\nAB.harnesslab\na\nb\n",
  );
});
