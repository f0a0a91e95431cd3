import assert from "node:assert/strict";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { inFolder, ruleTask } from "../testing/tasks.ts";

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
