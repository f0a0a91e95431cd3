import assert from "node:assert/strict";
import { ClaudeLog, summaryOfLogs, timeAt } from "../testing/logs.ts";
import { isInProject, selectionOf } from "./selection.ts";

Deno.test("a period counts only its own calls, also of a conversation that began before it", async () => {
  const files = {
    "long.jsonl": new ClaudeLog("l").user("Go").reply({ fresh: 100 }).wait(60).user("On").reply({ fresh: 20 }).text,
    "early.jsonl": new ClaudeLog("e").user("Go").reply({ fresh: 3 }).text,
  };
  const figures = async (flags) => {
    const { total, sessions, skipped } = await summaryOfLogs(files, { selection: selectionOf(flags) });
    return [total.calls, sessions.map(({ context }) => context[0]), skipped.unselected_conversations];
  };
  assert.deepEqual(await figures({ since: timeAt(30) }), [1, [100], 1]);
  assert.deepEqual(await figures({ until: timeAt(30) }), [2, [100, 3], 0]);
  assert.deepEqual(await figures({ project: "other" }), [0, [], 2]);
  const { sessions } = await summaryOfLogs(files, { selection: selectionOf({ since: timeAt(30), project: "shop" }) });
  assert.partialDeepStrictEqual(sessions, [{ copied_calls: 0, usage: { prompt: 20 } }]);
});

Deno.test("a day is whole and local, and what is no date is refused", () => {
  const { since, until } = selectionOf({ since: "2026-03-31", until: "20260331" });
  assert.deepEqual([since, until], [new Date(2026, 2, 31).getTime(), new Date(2026, 3, 1).getTime()]);
  assert.equal(selectionOf({ since: "7d" }, 1e12).since, 1e12 - 7 * 86_400_000);
  for (const since of ["2026-02-30", "2026-02-30T10:00", "03/01/2026", "7"]) {
    assert.throws(() => selectionOf({ since }), /--since takes/);
  }
  assert.throws(() => selectionOf({ since: "2026-03-02", until: "2026-03-01" }), /--since is after --until/);
});

Deno.test("a project is a folder with all below it, or a folder's whole name", () => {
  const folders = ["/w/shop", "/w/shop/api", "/w/shopping", "C:\\w\\shop", undefined];
  const matching = (project) => folders.filter((folder) => isInProject(folder, selectionOf({ project })));
  assert.deepEqual(matching("/w/shop/"), ["/w/shop", "/w/shop/api"]);
  assert.deepEqual(matching("shop"), ["/w/shop", "/w/shop/api", "C:\\w\\shop"]);
});
