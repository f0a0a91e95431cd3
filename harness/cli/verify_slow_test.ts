import assert from "node:assert/strict";
import { builtInIds } from "../task/built_in.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { IN_CI } from "../testing/sandboxes.ts";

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
