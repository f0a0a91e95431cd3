import assert from "node:assert/strict";
import { browserTests } from "../../testing/browser.ts";
import { compactedLog } from "../../testing/cases.ts";
import { cli } from "../../testing/cli.ts";
import { folder } from "../../testing/folders.ts";

const test = browserTests();

test("a case stands under two arms side by side, with what only one lost marked", async (open) => {
  const cwd = folder({ "a.jsonl": compactedLog("<b>a</b>").text });
  await cli(["harnesslab", "recompact", "a.jsonl", "--out", "out"], { cwd });
  const tab = await open(`${cwd}/out/report.html`);
  assert.deepEqual((await tab.texts(".grid .mark")).slice(0, 2), ["0%", "100%"]);
  await tab.click('[data-episode="a.protected.1"]');
  assert.deepEqual(await tab.texts('[data-place="cut-1"] h3'), ["protected", "logged"]);
  assert.equal(await tab.count('[data-place="cut-1"] .sides > :first-child mark'), 0);
  assert.match(await tab.text('[data-place="cut-1"] .sides > :last-child mark'), /Never run `git push`/);
  assert.match((await tab.texts("dialog mark")).join(), /shop <b>a<\/b>/);
  await tab.go("#arm=protected");
  assert.deepEqual([await tab.texts("#matches a"), await tab.isInView(".grid")], [["a.protected.1"], true]);
});
