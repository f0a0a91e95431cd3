import assert from "node:assert/strict";
import { join } from "node:path";
import { readResults } from "../../results/read.ts";
import { SYSTEM_PATH } from "../../sandbox/system.ts";
import { cli } from "../../testing/cli.ts";
import { folder } from "../../testing/folders.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";

// Only pi, which installs and starts quickly. `deno task test:live agents` runs every preset.
Deno.test({
  name: "the real pi is installed, passes a task on the mock, and is seen to compact (needs bubblewrap and npm)",
  ignore: noBubblewrap(`PATH=${SYSTEM_PATH} npm --version`),
  async fn() {
    const cwd = folder({ "pi.yaml": "arms: { pi: { agent: pi, context_budget: 2200 } }" });
    const flags = ["--config", "pi.yaml", "--tasks", "tiny-diary", "--runs", "1", "--network", "setup", "--out", "out"];
    const { code, stderr } = await cli(["experiment", ...flags], { cwd });
    assert.equal(code, 0, stderr);

    const { verdict, detail, compactions, overhead_usage } = readResults(join(cwd, "out")).records[0]!;
    assert.equal(verdict, "pass", detail);
    assert.ok(compactions > 0, "no compaction was seen");
    assert.ok(overhead_usage.output! > 0, "no summary call was seen");
  },
});
