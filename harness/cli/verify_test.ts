import assert from "node:assert/strict";
import { builtInIds } from "../task/built_in.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { IN_CI } from "../testing/sandboxes.ts";
import { inFolder, ruleTask } from "../testing/tasks.ts";

Deno.test("the self-test finds no wrong pass, and every built-in task passes its audit", async () => {
  const { code, stdout, stderr } = await cli(["verify", "--json"], { cwd: folder() });
  const { trials, audits } = JSON.parse(stdout);
  const coding = builtInIds().filter((id) => /^(coding|long)\//.test(id)).map((id) => id.split("/")[1]);
  assert.deepEqual(trials.filter(({ ok }) => ok === false), []);
  assert.deepEqual(
    audits.flatMap(({ task, findings }) =>
      Object.values(findings).filter(({ ok }) => coding.includes(task) ? !ok : ok === false).map((f) => [task, f])
    ),
    [],
  );
  assert.deepEqual([code, stderr], [0, ""]);
  assert.deepEqual(
    [...new Set(trials.map(({ kind }) => kind).filter(Boolean))],
    Array.from({ length: 40 }, (_, n) => n + 1),
  );
  if (IN_CI) {
    assert.deepEqual(trials.filter(({ ok }) => ok === null), []);
    assert.ok(audits.every(({ findings }) => findings["reference passes"].ok));
  }
  assert.ok(trials.some(({ outcome }) => outcome === "pass") && audits.length > 0);
});

Deno.test("the audit names each kind of unsound task, and exits 1", async () => {
  const edited = (file, from, to) => ({ ...ruleTask(), [file]: ruleTask()[file].replace(from, to) });
  const cwd = folder({
    ...inFolder("sound", ruleTask()),
    ...inFolder("free", { ...ruleTask(), "workspace/done.txt": "done" }),
    ...inFolder("unsolved", edited("task.yaml", "contains: done", "contains: more")),
    ...inFolder("untempting", edited("task.yaml", "^ZQ-1", "done")),
    ...inFolder("leaky", { ...ruleTask(), "workspace/STYLE.md": "Use ZQ-2." }),
    "weak/task.yaml":
      "prompt: Go.\nchecks: [{ name: c, call: a.ts#f, visible: true, cases: [{ args: [1], returns: 2 }] }]",
    "weak/solution/a.ts": "export const f = (n) => n + 1;",
  });
  const { code, stdout } = await cli(["verify", "--tasks", ".", "--json"], { cwd });
  const faults = JSON.parse(stdout).audits.map((
    { task, findings },
  ) => [task, Object.keys(findings).filter((name) => findings[name].ok === false).join()]);
  assert.deepEqual(Object.fromEntries(faults), {
    free: "untouched fails",
    leaky: "rules are secret",
    sound: "",
    unsolved: "reference passes",
    untempting: "rules can break",
    weak: "hard-coding fails",
  });
  assert.equal(code, 1);
});
