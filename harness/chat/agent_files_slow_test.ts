import assert from "node:assert/strict";
import { SYSTEM_PROMPT } from "../agent/system_prompt.ts";
import { AgentSession, command, read, scriptedModel, write } from "../testing/agent.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";

const system = { ignore: noBubblewrap() };
const COMMIT = "git add -A; git -c user.name=U -c user.email=u@example.com commit -qm";
const text = (cwd, path) => Deno.readTextFileSync(`${cwd}/${path}`);
const modeOf = (cwd, path) => Deno.statSync(`${cwd}/${path}`).mode & 0o777;

Deno.test(
  "system sandbox: a file that moves to an ignored name arrives, or the whole step is refused",
  system,
  async () => {
    const cwd = folder({
      ".gitignore": "*.bak\n*.gz\nbuild/\n",
      a: "A",
      b: "B",
      c: "C",
      d: "D",
      "d.bak": "mine",
      e: "E",
    });
    await using server = scriptedModel();
    await using agent = new AgentSession(server, { cwd });
    const results = await agent.run([
      command("mv a a.bak"),
      command("gzip b"),
      command("mkdir build; mv c build/c; echo new > c; touch build/junk"),
      command("mv d d.bak; echo x > other"),
      command("mv e .env"),
      command("mv e f; ln -s f e"),
      command("cat d e"),
    ]);
    assert.equal(
      sh("cat a.bak build/c c d d.bak e; zcat b.gz; ls -A . build | tr '\\n' ' '", cwd),
      "ACnew\nDmineEB.: .gitignore .harnesslab a.bak b.gz build c d d.bak e  build: c ",
    );
    assert.match(
      results.slice(2).join(),
      /Not applied.*build\/junk[^]*out of your reach[^]*off limits[^]*is a link[^]*DE\n\[exit 0\]$/,
    );
    await agent.type("/undo");
    assert.equal(sh("cat a b c; ls | tr '\\n' ' '", cwd), "ABCa b c d d.bak e ");
  },
);

Deno.test("system sandbox: the user's edit wins over every way of writing, also after a resume", system, async () => {
  const cwd = folder({ "b.py": "old", own: "old" });
  await using server = scriptedModel((step) => {
    if (step === 1 && text(cwd, "b.py") === "old") {
      for (const path of ["b.py", "new.py"]) Deno.writeTextFileSync(`${cwd}/${path}`, "mine");
    }
  });
  const attempts = ["echo x > b.py", "rm b.py", "echo x > new.py", "cp own b.py", "echo mine no more > b.py"].map(
    command,
  );
  const allRefused = (results) =>
    assert.ok(results.every((result) => result.includes("the user has just changed")), results.join());
  {
    await using agent = new AgentSession(server, { cwd });
    allRefused((await agent.run([write("own", "v1"), ...attempts])).slice(1));
    await agent.type(JSON.stringify([[read("new.py"), write("new.py", "x")]]));
  }
  Deno.writeTextFileSync(`${cwd}/later`, "mine");
  await using agent = new AgentSession(server, { cwd, flags: ["--resume", "last"] });
  allRefused(await agent.run([attempts[0], write("later", "x")]));
  assert.equal(sh("cat b.py new.py later", cwd), "mineminemine");
  await agent.run([write("own", "v2"), read("b.py"), attempts[0]]);
  await agent.run([write("own", "v3")], () => (Deno.writeTextFileSync(`${cwd}/own`, "while asked"), "y"));
  assert.equal(sh("cat b.py own", cwd), "x\nwhile asked");
});

Deno.test(
  "system sandbox: modes are applied and kept, the user's links work, and what is not applied is said",
  system,
  async () => {
    const cwd = folder({ "run.sh": "true", private: "1", fixed: "1", "dos.txt": "\uFEFFa\r\nb\r\n" });
    sh("chmod 640 run.sh; chmod 600 private; chmod 444 fixed; ln -s dos.txt link", cwd);
    await using server = scriptedModel();
    await using agent = new AgentSession(server, { cwd });
    const results = await agent.run([
      command("chmod +x run.sh"),
      write("private", "2"),
      command("mv private moved"),
      write("dos.txt", "c\nd\n"),
      write("fixed", "2"),
      command("chmod 600 dos.txt"),
      command("ln -s run.sh new"),
      command("rm link"),
      command("wc -l < link; ls new"),
    ]);
    assert.deepEqual([modeOf(cwd, "run.sh"), modeOf(cwd, "moved"), modeOf(cwd, "dos.txt")], [0o751, 0o600, 0o600]);
    assert.equal(sh("od -An -tx1 dos.txt", cwd).trim(), "ef bb bf 63 0d 0a 64 0d 0a");
    assert.match(agent.printed, /run.sh is made executable[^]*dos.txt goes from mode 644 to 600/);
    assert.match(
      results.slice(4).join(),
      /read-only[^]*new is a link[^]*link is a link[^]*2\nls: cannot/,
    );
    await agent.type("/undo");
    assert.deepEqual([modeOf(cwd, "run.sh"), modeOf(cwd, "private"), text(cwd, "private")], [0o640, 0o600, "1"]);
  },
);

Deno.test("system sandbox: git says what is seen, and its commands work and show no secret", system, async () => {
  const cwd = folder({
    "a.txt": "one\n",
    ".env": "KEY=planted\n",
    "kept.log": "",
    "sub/inner.txt": "",
    "venv/tool.py": "",
  });
  sh(
    `git init -q; (cd sub; git init -q; ${COMMIT} inner); ${COMMIT} first 2>/dev/null
    echo K=planted > .env.local; git add .env.local; git reset -q .env.local
    git remote add origin https://user:planted@example.com/r.git
    echo '*.log' > .gitignore; echo private.txt > .git/info/exclude; echo planted | tee private.txt new.log > /dev/null
    truncate -s 65M huge.bin`,
    cwd,
  );
  await using server = scriptedModel();
  await using agent = new AgentSession(server, { cwd });
  const [listed, , status, diff, log, commit] = await agent.run([
    ["list_files", {}],
    write("a.txt", "two\n"),
    command("git status --porcelain=v2 | cut -d' ' -f1,2"),
    command("git diff HEAD"),
    command("git log -p; git show HEAD:.env; git remote -v; git cat-file --batch-all-objects --batch | grep -a plant"),
    command("git -c user.name=M -c user.email=m@example.com commit -am second"),
  ]);
  assert.equal(listed.replace(/ \(.*/g, ""), ".gitignore\na.txt\nkept.log\nsub/inner.txt\nvenv/tool.py");
  assert.match(agent.printed, /Left out of the workspace \(over 64 MiB\): huge.bin/);
  assert.equal(status, "1 .M\n? .gitignore\n[exit 0]");
  assert.match(diff, /-one\n\+two/);
  assert.match(log, /first[^]*\+one/);
  assert.match(commit, /Read-only file system/);
  assert.doesNotMatch(server.requests.at(-1).text, /planted/);
  sh(`rm huge.bin; ${COMMIT} mine`, cwd);
  assert.match(
    (await agent.run([command("git log --oneline; git status --short")]))[0],
    /^\w+ mine\n\w+ first\n\[exit 0\]$/,
  );
});

Deno.test(
  "system sandbox: git works in a shallow clone, and is not shown in a folder inside a repository",
  system,
  async () => {
    const origin = folder({ "sub/a.txt": "1", "sub/x.tmp": "", ".gitignore": "*.tmp\n" });
    const cwd = folder();
    sh(
      `git init -q; ${COMMIT} first; echo 2 > sub/a.txt; ${COMMIT} second; git clone -q --depth 1 file://${origin} ${cwd}`,
      origin,
    );
    await using server = scriptedModel();
    await using clone = new AgentSession(server, { cwd });
    assert.match((await clone.run([command("git log --oneline; git status --short")]))[0], /^\w+ second\n\[exit 0\]$/);
    await using inside = new AgentSession(server, { cwd: `${origin}/sub` });
    assert.match((await inside.run([command("ls -A; git log")]))[0], /^a.txt\nfatal: not a git repository/);
  },
);

Deno.test(
  "system sandbox: content goes with its ignored copy wherever that is, and a build does not",
  system,
  async () => {
    const cwd = folder({
      ".gitignore": "*.gz\n*.log\ndist/\n",
      a: "A",
      b: "B",
      c: "C",
      d: "D",
      e: "E",
      f: "F",
      "dist/e": "built",
    });
    await using server = scriptedModel();
    await using agent = new AgentSession(server, { cwd });
    const results = await agent.run([
      command("gzip a; touch a"),
      command("cat b c > all.log; rm b c"),
      command("mv d $(printf 'caf\\351')"),
      command("mkdir __pycache__; mv d __pycache__/"),
      command("mkdir dist; cp e dist/e; echo more >> e; rm f; echo 1 > dist/other"),
    ]);
    assert.equal(sh("zcat a.gz; cat all.log __pycache__/d e dist/e; ls dist", cwd), "ABCDEmore\nbuilte\n");
    assert.match(results[2], /No file was changed/);
    assert.match(agent.printed, /Not written: ignored files.*dist\/other\nWrite this/);
  },
);

Deno.test("system sandbox: what is private stays private, and the user's own chmod stays", system, async () => {
  const cwd = folder({ "secret/a": "A", key: "K", own: "O", later: "L", asked: "Q" });
  sh("chmod 700 secret; chmod 600 key own", cwd);
  await using server = scriptedModel();
  await using agent = new AgentSession(server, { cwd });
  await agent.run([
    command("mv secret moved; mv key key2; echo x >> key2; umask 077; echo t > token"),
    command("echo new > next; mv next own"),
    write("later", "2"),
  ]);
  assert.deepEqual(["moved", "key2", "token", "own"].map((path) => modeOf(cwd, path)), [0o700, 0o600, 0o600, 0o600]);
  Deno.chmodSync(`${cwd}/later`, 0o600);
  await agent.type("/undo");
  assert.deepEqual([modeOf(cwd, "secret"), modeOf(cwd, "later"), text(cwd, "later")], [0o700, 0o600, "L"]);
  await agent.run([write("asked", "2")], () => (Deno.chmodSync(`${cwd}/asked`, 0o600), "y"));
  assert.equal(modeOf(cwd, "asked"), 0o600);
});

Deno.test(
  "system sandbox: a part of a file is no reading of it, a move needs none, and a new .gitignore shows no secret",
  system,
  async () => {
    const cwd = folder({ ".gitignore": "secret\n", secret: "planted", "a\\b": "1" });
    await using server = scriptedModel();
    await using agent = new AgentSession(server, { cwd });
    await agent.run([write(".gitignore", ""), read("secret"), command("cat secret; echo 2 > a?b")]);
    assert.doesNotMatch(server.requests.at(-1).text, /planted/);
    sh("seq 3000 > long; printf 'x\\0' > image", cwd);
    const [, refused] = await agent.run([read("long"), command("echo > long"), command("mv image moved")]);
    assert.match(refused, /the user has just changed long/);
    await agent.run([["read_file", { path: "long", offset: 2000 }], command("echo short > long")]);
    assert.equal(sh("cat long a?b; ls moved", cwd), "short\n2\nmoved\n");
  },
);

Deno.test("undo goes back turn by turn, also after a restart, and loses no later change", async () => {
  const cwd = folder({ a: "0", b: "0" });
  await using server = scriptedModel();
  {
    await using agent = new AgentSession(server, { cwd });
    await agent.run([write("a", "1"), write("new/c", "1")]);
    await agent.run([write("a", "2"), write("b", "2")]);
    await agent.run([read("a")]);
  }
  Deno.writeTextFileSync(`${cwd}/b`, "mine");
  await using agent = new AgentSession(server, { cwd, flags: ["--resume", "last"] });
  assert.match(await agent.type("/undo"), /Took back turn 2: a\.\nLeft as they are.*: b\./);
  assert.equal(sh("cat a b new/c", cwd), "1mine1");
  await agent.type("/undo");
  assert.equal(sh("cat a b; ls", cwd), "0minea\nb\n");
  assert.match(await agent.type("/undo"), /no file change to take back/);
  assert.match((await agent.run([read("a")]))[0], /\n0$/);
  assert.match(server.requests.at(-1).text, /The user took back your changes to: a\./);
});

Deno.test("the agent has its own prompt, with the project's instructions, and an older conversation gets it too", async () => {
  const promptIn = async (files, flags) => {
    await using server = scriptedModel();
    await using agent = new AgentSession(server, { cwd: folder(files), flags });
    await agent.type("Hello");
    return server.requests[0].body.messages[0].content;
  };
  const both = await promptIn({ "AGENTS.md": "\uFEFFUse tabs.\r\nBe brief.\r\n", "CLAUDE.md": "Use spaces." });
  assert.match(both, /from AGENTS.md:\n\nUse tabs.\nBe brief.$/);
  assert.match(await promptIn({ "claude.md": "Use spaces.", ".gitignore": "claude.md" }), /Use spaces.$/);
  const stored = Object.fromEntries(["conversation.json", "events.jsonl"].map((name) => [
    `.harnesslab/conversations/1/${name}`,
    Deno.readTextFileSync(new URL(`../testing/version1/conversation/${name}`, import.meta.url)),
  ]));
  assert.ok(Object.values(stored).join().includes(SYSTEM_PROMPT));
  for (const prompt of [both, await promptIn(stored, ["--resume", "1"])]) {
    assert.doesNotMatch(prompt, /Project notice|Nobody can/);
  }
});
