/** Installs a copy of the checkout with Deno and with npm. npm fetches the `deno` package from its registry or cache. */
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import config from "../deno.json" with { type: "json" };
import { statOf } from "../harness/sandbox/files.ts";
import { finish, ROOT } from "../harness/testing/cli.ts";
import { folder } from "../harness/testing/folders.ts";
import { assertConnects } from "../harness/testing/network.ts";
import { delta, events, standIn } from "../harness/testing/stand_in.ts";
import { VERSION } from "../harness/version.ts";
import manifest from "../package.json" with { type: "json" };
import {
  assertGrantsTypedPaths,
  assertMasksKeys,
  assertProtects,
  assertRunsTasks,
  ONCE,
  PROJECT,
  type Run,
} from "./install_checks.ts";

type Variables = Record<string, string>;

/** Less what an outer npx or `deno task` has set. */
const INHERITED = Object.fromEntries(
  Object.entries({ ...Deno.env.toObject(), DENO_NO_UPDATE_CHECK: "1" }).filter(([name]) =>
    !/^(npm_(?!config_(registry|cache)$)|HARNESSLAB_|INIT_CWD$)/.test(name)
  ),
);

function pathWith(...programs: string[]): string {
  const bin = folder();
  for (const name of programs) {
    const found = INHERITED.PATH!.split(":").map((path) => `${path}/${name}`).find((path) => statOf(path));
    Deno.symlinkSync(name === "deno" ? Deno.execPath() : found ?? assert.fail(`No ${name}`), `${bin}/${name}`);
  }
  return bin;
}

const NODE_PATH = pathWith("node", "npm", "git", "sh", "sed", "basename", "uname");
const DENO_PATH = pathWith("deno");

async function sh(script: string, cwd: string, PATH = INHERITED.PATH!): Promise<string> {
  const env = { ...INHERITED, PATH, npm_config_prefer_offline: "true" };
  const options: Deno.CommandOptions = {
    args: ["-ec", script],
    cwd,
    clearEnv: true,
    env,
    stdout: "piped",
    stderr: "piped",
  };
  const { code, stdout, stderr } = await finish(new Deno.Command("/bin/sh", options).spawn());
  assert.equal(code, 0, `${script}\n${stderr}`);
  return stdout;
}

/** A repository of the checkout's files as they are now, committed or not. */
async function repository(): Promise<string> {
  const copy = folder();
  await sh(`git ls-files -zco --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -xC '${copy}'`, ROOT);
  await sh("git init -q; git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm Copy", copy);
  return copy;
}

function start(command: string, args: string[], env: Variables, cwd = folder(PROJECT)): Deno.ChildProcess {
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const all = { DENO_DIR: cache, ...env };
  return new Deno.Command(command, { args, cwd, clearEnv: true, env: all, detached: true, ...streams }).spawn();
}

/** Empty, so that nothing comes from the packages that the build fetched. */
const cache = folder();

async function typed(child: Deno.ChildProcess, input = ""): ReturnType<typeof finish> {
  await new Response(input).body!.pipeTo(child.stdin);
  return await finish(child);
}

function runner(command: string, env: Variables, cwd?: string): Run {
  return (...args) => typed(start(command, args, env, cwd));
}

Deno.test("package.json, deno.json and the program give the same version", () => {
  assert.deepEqual([manifest.version, config.version], [VERSION, VERSION]);
});

Deno.test("the npm package brings the Deno that CI and the release use", () => {
  for (const path of [".ci/run", ".github/workflows/release.yml"]) {
    const versions = Deno.readTextFileSync(`${ROOT}${path}`).matchAll(/deno@([\d.]+)/g);
    assert.deepEqual([...new Set([...versions].map(([, version]) => version))], [manifest.optionalDependencies.deno]);
  }
});

Deno.test("deno task install gives a scoped command that outlives the checkout, until it is uninstalled", async () => {
  const [checkout, root] = [await repository(), `${folder()}/my tools`];
  const outside = folder();
  await sh(
    `HARNESSLAB_ALLOW='--allow-read=${outside} --allow-write=${outside}' deno task -q install --root '${root}'`,
    checkout,
    DENO_PATH,
  );
  assert.equal(await sh("git status --porcelain --ignored", checkout), "!! dist/\n");
  const run = runner(`${root}/bin/harnesslab`, { PATH: DENO_PATH });
  Deno.renameSync(checkout, `${folder()}/moved`);
  Deno.mkdirSync(checkout);
  await assertGrantsTypedPaths((env) => runner(`${root}/bin/harnesslab`, { PATH: DENO_PATH, ...env }));
  await assertRunsTasks(run);
  const project = folder(PROJECT);
  await assertProtects(runner(`${root}/bin/harnesslab`, { PATH: DENO_PATH }, project), project);
  await assertConnects((args, env) => runner(`${root}/bin/harnesslab`, { PATH: DENO_PATH, ...env })(...args));
  const allowedAtInstall = await run(
    "--config",
    `${folder({ "c.yaml": `out: ${outside}/o` })}/c.yaml`,
    "--tasks",
    "tiny",
    ...ONCE,
  );
  assert.ok(statOf(`${outside}/o/episodes.jsonl`), allowedAtInstall.stderr);
  await sh(`deno uninstall --global --root '${root}' harnesslab`, root, DENO_PATH);
  assert.deepEqual([...Deno.readDirSync(`${root}/bin`)], []);
});

/** Installs `source` with npm, on a PATH with no Deno, and checks the command. */
async function npmInstall(source: string, global: boolean, flags = ""): Promise<string> {
  const prefix = folder({ "package.json": "{}" });
  const where = global ? `--global --prefix '${prefix}'` : "";
  // This is the default from npm 12 on. npm 11 obeys it too.
  await sh(`npm_config_allow_git=none npm install ${where} ${flags} '${source}'`, prefix, NODE_PATH);
  const command = `${prefix}/${global ? "bin" : "node_modules/.bin"}/harnesslab`;
  const run = runner(command, { PATH: NODE_PATH });
  const project = folder(PROJECT);
  await Promise.all([
    assertRunsTasks(run),
    assertProtects(runner(command, { PATH: NODE_PATH }, project), project),
    assertMasksKeys(run, folder()),
    assertGrantsTypedPaths((env) => runner(command, { PATH: NODE_PATH, ...env })),
  ]);
  return command;
}

Deno.test("npm installs from a git URL, in a project, and globally with the README's flags", async () => {
  const [line, flags] = /npm install -g (.*) "git\+file:\/\/\$PWD"/.exec(Deno.readTextFileSync(`${ROOT}README.md`))!;
  assert.ok(Deno.readTextFileSync(`${ROOT}docs/install.md`).includes(line));
  const url = `git+file://${await repository()}`;
  await Promise.all([npmInstall(url, false, "--allow-git=root"), npmInstall(url, true, flags)]);
  const prefix = folder();
  await assert.rejects(
    sh(`npm install --global --allow-git=root --prefix '${prefix}' '${url}'`, prefix, NODE_PATH),
    /URL, add --install-links/,
  );
});

Deno.test("npm installs the packed tarball, in a project and globally", async (t) => {
  const checkout = await repository();
  await sh("npm pack", checkout, NODE_PATH);
  const tarball = `${checkout}/harnesslab-${VERSION}.tgz`;
  const [local, command] = await Promise.all([npmInstall(tarball, false), npmInstall(tarball, true)]);
  const env = { PATH: NODE_PATH };

  await t.step("it runs in the project that it is installed in", async () => {
    const run = runner(local, env, dirname(dirname(dirname(local))));
    assert.match((await run("--tasks", "tiny", ...ONCE)).stdout, /\nfull +2\/2 /);
  });

  await t.step("it prints its help and version, and passes on a failure", async () => {
    const run = runner(command, env);
    assert.match((await run("agent", "--help")).stdout, /^Usage: harnesslab agent/);
    assert.equal((await run("--version")).stdout, `harnesslab ${VERSION}\n`);
    assert.equal((await run("--tasks", "invoice", "--max-cost", "0.002")).code, 1);
  });

  await t.step("it uses a company's proxy and certificates", async () => {
    await assertConnects((args, variables) => runner(command, { ...env, ...variables })(...args));
  });

  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    await t.step(`${signal} to the launcher alone stops an experiment, with 130`, async () => {
      const exited = Promise.withResolvers<void>();
      await using server = standIn(async () => {
        if (server.requests.length === 1) child.kill(signal);
        await exited.promise;
        return events();
      });
      const child = start(command, [...backend(server.url), "--tasks", "tiny", ...ONCE], env);
      const { code, stderr } = await typed(child).finally(exited.resolve);
      assert.equal(code, 130, stderr);
    });
  }

  await t.step("SIGKILL to the launcher stops the experiment too", async () => {
    const exited = Promise.withResolvers<void>();
    await using server = standIn(async () => {
      if (server.requests.length === 1) child.kill("SIGKILL");
      await exited.promise;
      return events();
    });
    const child = start(command, [...backend(server.url), "--tasks", "tiny", ...ONCE, "--stall-timeout", "5"], env);
    assert.match((await typed(child).finally(exited.resolve)).stderr, /stopped early: it was interrupted/);
  });

  await t.step("Ctrl-C, which reaches both processes, cancels one turn of a conversation", async () => {
    await using server = standIn(async () => {
      if (server.requests.length === 1) Deno.kill(-child.pid, "SIGINT");
      await sleep(500);
      return events(delta({ content: "Done." }, "stop"));
    });
    const child = start(command, ["agent", ...backend(server.url)], env);
    const { code, stdout, stderr } = await typed(child, "first\nsecond\n");
    assert.deepEqual([code, stderr.match(/Stopped: cancelled/g)?.length, stdout.trim()], [0, 1, "Done."], stderr);
  });
});

function backend(url: string): string[] {
  return ["--backend", "custom", "--model", "mock", "--base-url", url];
}
