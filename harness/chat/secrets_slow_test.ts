import assert from "node:assert/strict";
import { filesOf, writeFiles } from "../sandbox/files.ts";
import { AgentSession, command, read, scriptedModel, write } from "../testing/agent.ts";
import { folder } from "../testing/folders.ts";
import { addCommits } from "../testing/repositories.ts";
import { noBubblewrap } from "../testing/sandboxes.ts";
import { ORDINARY_FILES, SECRET_FILES } from "../testing/secrets.ts";
import { inFolder } from "../testing/tasks.ts";

const system = { ignore: noBubblewrap() };
const ALL = { ...SECRET_FILES, ...ORDINARY_FILES };
const countOrdinary = (where) => command(`grep -rh --exclude-dir=.git 'ordinar[y]' ${where} | wc -l`);

Deno.test("system sandbox: no secret file shows in the files, the dependencies or the history", system, async () => {
  const cwd = folder();
  addCommits(cwd, [
    { message: "first", files: { ...ALL, "old/gone.env": "planted-6", "old/.npmrc": "_auth=planted-7" } },
    { message: "second", script: "rm -r old" },
  ]);
  const dependencies = ["node_modules/lib", ".venv", "api/.env/lib"].map((name) => inFolder(name, ALL));
  writeFiles(cwd, filesOf(Object.assign({ "api/pyproject.toml": "" }, ...dependencies)));
  await using server = scriptedModel();
  await using agent = new AgentSession(server, { cwd });
  const [own, installed, log, status, written] = await agent.run([
    countOrdinary("--exclude-dir=node_modules --exclude-dir=.venv --exclude-dir=api ."),
    countOrdinary("node_modules .venv api/.env"),
    command("git log -p | grep -E 'ordinar[y]|plante[d]'"),
    command("git status --short --untracked-files=no"),
    write("prod.env", "x"),
    command("grep -r 'plante[d]' .; git cat-file --batch-all-objects --batch | grep -a 'plante[d]'"),
    ["search_files", { pattern: "plante[d]" }],
    ...Object.keys(SECRET_FILES).map(read),
  ]);
  writeFiles(cwd, filesOf({ "node_modules/later/.env": "planted-8", "web/.npmrc": "_auth=planted-9" }));
  Deno.removeSync(`${cwd}/.venv/prod.env`);
  const [later] = await agent.run([command("grep -r 'plante[d]' .; echo ran")]);
  assert.doesNotMatch(server.requests.at(-1).text, /planted/);
  assert.deepEqual([own, installed, status, later], ["4\n[exit 0]", "12\n[exit 0]", "[exit 0]", "ran\n[exit 0]"]);
  assert.equal(log.match(/ordinary/g).length, 4);
  assert.match(written, /off limits/);
  assert.match(agent.printed, /\(secret\): .*\.npmrc.*prod\.env[^]*--allow-secrets[^]*node_modules\/lib\/\.env/);
});

Deno.test("system sandbox: the user lets a named file in, and the model keeps a key that it made", system, async () => {
  const cwd = folder({ ...SECRET_FILES, ".gitignore": ".env*", ".env.test": "A=1", "node_modules/a/.env": "B=2" });
  await using server = scriptedModel();
  await using agent = new AgentSession(server, { cwd, flags: ["--allow-secrets", "./.env.test,node_modules/a/*"] });
  const results = await agent.run([
    command("cat .env.test node_modules/a/.env .env prod.env 2>/dev/null"),
    write(".env.test", "A=2"),
    write("test.key", "made up"),
    command("cat test.key"),
  ]);
  assert.deepEqual([results[0], results[3]], ["A=1B=2\n[exit 1]", "made up\n[exit 0]"]);
  assert.equal(Deno.readTextFileSync(`${cwd}/.env.test`), "A=2");
});
