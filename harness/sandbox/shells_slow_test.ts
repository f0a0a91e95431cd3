import assert from "node:assert/strict";
import { withRunContext } from "../runners/run_context.ts";
import { toolsFor } from "../runners/toolbox.ts";
import { loadTasks } from "../task/load.ts";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, noPodman, sh, testImage } from "../testing/sandboxes.ts";
import { call } from "../testing/scripted.ts";
import { standIn } from "../testing/stand_in.ts";
import { Workspace } from "./workspace.ts";

Deno.env.set("PLANTED_API_KEY", "sk-planted");
const CHECKS = "prompt: Go.\nchecks: [{ name: c, file: a, equals: planted-expectation }]\n";

for (const [kind, ignore] of [["system", noBubblewrap()], ["container", noPodman()]]) {
  /** Runs `test` with the agent's tools for a task in this sandbox. */
  const inSandbox = async (
    test,
    { yaml = "", root = folder({ ".env": "KEY=sk-planted", "data/shared.txt": "shared" }), ...options } = {},
  ) => {
    const top = `sandbox: ${kind}\n${kind === "container" ? `image: ${testImage()}\n` : ""}`;
    Deno.mkdirSync(`${root}/task/solution`, { recursive: true });
    Deno.writeTextFileSync(`${root}/task/solution/a`, "planted-solution");
    Deno.writeTextFileSync(`${root}/task/task.yaml`, top + CHECKS + yaml);
    const [task] = await loadTasks([`${root}/task`], options);
    await withRunContext({ root: `${root}/workspaces`, signal: never, ...options }, async (context) => {
      const workspace = new Workspace(`${context.folder}/w`, task.workspace);
      const tools = toolsFor(task, { ...context, workspace });
      const use = (name, args, signal = never) =>
        tools.find((tool) => tool.name === name).run(call(name, args), signal);
      await test({ run: (command, signal) => use("run_command", { command }, signal), use, workspace, root });
      workspace.remove();
    });
  };
  const test = (name, fn) => Deno.test({ name: `${kind} sandbox: ${name}`, ignore, fn });
  const fetches = (url) =>
    kind === "system"
      ? `exec 3<>/dev/tcp/${new URL(url).host.replace(":", "/")} && echo 'GET / HTTP/1.0\r\n\r' >&3 && cat <&3`
      : `wget -T 2 -O - ${url}`;

  test("a command cannot read a key, the checks or the solution, write outside, or reach a server", async () => {
    let reached = 0;
    await using server = standIn(() => (reached++, new Response("planted-page")));
    await inSandbox(async ({ run, root, workspace }) => {
      const paths = [
        `${root}/.env`,
        `${root}/task/task.yaml`,
        `${root}/task/solution/a`,
        "../../../.env",
        "../../../task/solution/a",
      ];
      const { content } = await run(
        `cat ${paths.join(" ")} /proc/[0-9]*/environ; env; echo x > ${root}/new; echo x > ../new; ${
          fetches(server.url)
        }`,
      );
      assert.match(content, /PATH=/);
      assert.doesNotMatch(content, /planted-|sk-planted/);
      assert.deepEqual([reached, sh(`find ${root} -name new`), [...workspace.files]], [0, "", []]);
      if (kind === "system") {
        assert.equal(
          (await run("test -w /usr || test -w / || test -e /root || test -e /home || test -e /etc/shadow")).ok,
          false,
        );
      }
    });
    // The same command gets through when the user allows it, so the refusal above was the sandbox's.
    if (kind === "system") {
      await inSandbox(async ({ run }) => assert.match((await run(fetches(server.url))).content, /planted-page/), {
        network: "all",
      });
    }
  });

  test("its changes are seen, links are not followed, and pipes and litter are passed over", () =>
    inSandbox(async ({ run, use, workspace, root }) => {
      const made = await run(
        `echo 1 > a; ln -s ${root}/.env key; ln -s ${root} up; mkfifo pipe; mkdir __pycache__; touch __pycache__/x; pwd; echo oh >&2; exit 3`,
      );
      assert.deepEqual(made, { ok: false, content: "/workspace\noh\n[exit 3]" });
      await run("echo 2 > a");
      assert.deepEqual(workspace.takeChanges().map(({ path, after }) => path + new TextDecoder().decode(after.bytes)), [
        "a1\n",
        `key${root}/.env`,
        `up${root}`,
        "a2\n",
      ]);
      for (const path of ["key", "up/.env", "pipe"]) {
        assert.equal((await use("read_file", { path })).ok, false);
        assert.equal((await use("write_file", { path, content: "x" })).ok, false);
      }
    }));

  test("no process is left after a command ends, runs out of time, or is cancelled", async () => {
    const nap = `sleep 3${crypto.getRandomValues(new Uint32Array(1))[0] % 1e7}`;
    const left = () => sh(`pgrep -f '^${nap}$'`);
    await inSandbox(async ({ run }) => {
      for (const command of [`${nap} & echo hi`, `setsid ${nap} & echo hi`, "cat; echo hi"]) {
        assert.equal((await run(command)).content, "hi\n[exit 0]");
      }
      const controller = new AbortController();
      const running = run(`setsid ${nap} & ${nap}`, controller.signal);
      while (!left()) await new Promise((resolve) => setTimeout(resolve, 20));
      controller.abort();
      await assert.rejects(running, { name: "AbortError" });
    });
    await inSandbox(
      async ({ run }) => assert.match((await run(`trap '' TERM; setsid ${nap} & ${nap}`)).content, /Stopped after 2 s/),
      { yaml: "limits: { timeout: 2 }" },
    );
    assert.equal(left(), undefined);
  });

  test("output and memory are capped", () =>
    inSandbox(async ({ run }) => {
      assert.match((await run("seq 100000")).content, /^1\n2\n[^]*bytes were cut[^]*\n100000\n\[exit 0\]$/);
      assert.match((await run("yes")).content, /Stopped after 64 MiB of output/);
      const grow = (times) => run(`awk 'BEGIN { s = "x"; for (i = 0; i < ${times}; i++) s = s s }'`);
      assert.deepEqual([(await grow(20)).ok, (await grow(29)).ok], [true, false]);
    }, { yaml: "limits: { memory_mb: 128 }" }));

  test("setup runs once, its result and the mounts are read-only, and only passed variables arrive", async () => {
    const yaml =
      `setup: [mkdir /deps/bin, "echo \\"echo $$ $(cat /proc/sys/kernel/random/uuid)\\" > /deps/bin/tool", chmod +x /deps/bin/tool, touch stray]
mounts: [{ from: ../data, to: /data }]
env: { A: one, B: "\${TOKEN}", C: "\${PLANTED_API_KEY:-unset}" }`;
    const root = folder({ "data/shared.txt": "shared" });
    const seen = new Set();
    for (let times = 0; times < 2; times++) {
      await inSandbox(async ({ run }) => {
        seen.add((await run("tool")).content);
        assert.equal(
          (await run("echo $A $B $C $(cat /data/shared.txt) $(ls)")).content,
          "one two unset shared\n[exit 0]",
        );
        assert.equal((await run("touch /deps/x || touch /data/x")).ok, false);
      }, { yaml, root, passed: { TOKEN: "two" } });
    }
    assert.match([...seen].join(), /^\d+ [\w-]{36}\n\[exit 0\]$/);
    assert.equal(Deno.readTextFileSync(`${root}/workspaces/setup/.gitignore`), "*\n");
    await assert.rejects(
      inSandbox(() => {}, { yaml }),
      /asks for the host's variable TOKEN.\nTo give it, add --pass-env TOKEN/,
    );
    for (const from of ["..", ".", "solution/a", "../.env"]) {
      await assert.rejects(inSandbox(({ run }) => run("true"), { yaml: `mounts: [${from}]` }), /Mount less/);
    }
  });
}
