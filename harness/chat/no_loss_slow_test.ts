import assert from "node:assert/strict";
import { seededRandom } from "../math/random.ts";
import { AgentSession, command, read, scriptedModel, write } from "../testing/agent.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";

const PATHS = ["a", "b", "dir/c", "dir/d", "a.bak", "build/e"];
const SEEDS = Number(Deno.env.get("HARNESSLAB_SEEDS") ?? 4);

/** Each line that the user writes is unique. It must stay in the folder until an approved diff removes it for good. */
async function play(seed) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const cwd = folder({ ".gitignore": "*.bak\nbuild/\n" });
  if (seed % 2) sh("git init -q", cwd);
  const own = "-not -path './.harnesslab/*' -not -path './.git/*' -type f";
  const snapshot = () => sh(`find . ${own} -printf '%p %m ' -exec md5sum {} ';' | sort`, cwd);
  const live = new Set();
  const counts = { edits: 0, approved: 0, undone: 0, kills: 0 };
  const userEdits = (path = pick(PATHS)) => {
    const line = `user-${++counts.edits}.`;
    sh(`mkdir -p $(dirname ${path}); echo ${line} >> ${path}`, cwd);
    live.add(line);
  };
  const check = (after) => {
    const all = sh(`find . ${own} -exec cat {} +`, cwd);
    for (const line of live) assert.ok(all.includes(line), `seed ${seed}: ${line} was lost after ${after}`);
  };
  const someCall = () => {
    const from = pick(PATHS);
    const to = pick(PATHS);
    return pick([
      write(to, `model ${random()}\n`),
      read(from),
      read(from),
      ["edit_file", { path: from, old_text: "model", new_text: "edited" }],
      ...[
        `mv ${from} ${to}`,
        `mv ${from} ${to}; echo model > ${from}`,
        `mv ${from} swap && mv ${to} ${from}; mv swap ${to}`,
        `cat ${from} >> ${to} && rm ${from}`,
        `echo model > ${to}`,
        `sed -i.bak s/model/sed/ ${from}`,
        `rm -r ${pick(["dir", from])}`,
        `chmod +x ${from}`,
        `ln -sf ${from} ${to}`,
      ].map((script) => command(`mkdir -p dir build; ${script}`)),
    ]);
  };

  PATHS.slice(0, 4).forEach((path) => userEdits(path));
  let editsMeanwhile = false;
  await using server = scriptedModel(() => editsMeanwhile && random() < 0.4 && userEdits());
  let agent = new AgentSession(server, { cwd });
  for (let turn = 0; turn < 10; turn++) {
    if (random() < 0.3) userEdits();
    editsMeanwhile = random() < 0.4;
    const kills = random() < 0.2;
    const before = { state: snapshot(), live: [...live], approved: counts.approved };
    const calls = Array.from({ length: 3 }, someCall);
    let killing;
    await agent.run(calls, (diff) => {
      if (editsMeanwhile && random() < 0.3) userEdits();
      if (random() < 0.2) return "n";
      counts.approved++;
      for (const line of live) if (diff.includes(`\n-${line}`) && !diff.includes(`\n+${line}`)) live.delete(line);
      if (kills) killing ??= agent.killAfter(random() * 12);
      return "y";
    });
    if (killing) {
      await killing;
      await agent[Symbol.asyncDispose]();
      counts.kills++;
      agent = new AgentSession(server, { cwd, flags: ["--resume", "last"] });
      await agent.type(undefined);
    }
    check(JSON.stringify(calls));
    if (random() < 0.5 || killing || counts.approved === before.approved) continue;
    await agent.type("/undo");
    if (!editsMeanwhile) {
      assert.equal(snapshot(), before.state, `seed ${seed}: the undo of ${JSON.stringify(calls)}`);
      before.live.forEach((line) => live.add(line));
      counts.undone++;
    }
    check(`the undo of ${JSON.stringify(calls)}`);
  }
  await agent[Symbol.asyncDispose]();
  return counts;
}

Deno.test(
  "system sandbox: no mix of calls, user edits, refusals and kills loses content, and undo restores the bytes",
  {
    ignore: noBubblewrap(),
  },
  async () => {
    const all = [];
    for (let seed = 1; seed <= SEEDS; seed++) all.push(await play(seed));
    for (const kind of ["approved", "undone", "kills"]) {
      assert.ok(
        all.some((counts) => counts[kind] > 0),
        `no run had ${kind}`,
      );
    }
  },
);
