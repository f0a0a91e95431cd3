/** Mines a small repository for each package manager and test runner, with real installs. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { entriesOf } from "../../harness/sandbox/files.ts";
import { addCommits, type MadeCommit } from "../../harness/testing/repositories.ts";
import { sh } from "../../harness/testing/sandboxes.ts";

interface Sample {
  readonly files: Readonly<Record<string, string>>;
  /** Writes the lock file, or tags the commit. */
  readonly prepare: string;
  /** The commit that adds a function and its test. */
  commit(name: string): MadeCommit["files"];
}

const CONFIG = fileURLToPath(new URL("../../deno.json", import.meta.url));

const RUNNERS = {
  "node:test": { script: "node --test", packages: {}, head: 'import { test } from "node:test";', type: "module" },
  "vitest": { script: "vitest", packages: { vitest: "3" }, head: 'import { test } from "vitest";', type: "module" },
  "jest": { script: "jest --coverage", packages: { jest: "29" }, head: "", type: "commonjs" },
};

const LOCKING = {
  npm: "npm install --package-lock-only",
  pnpm: "npx --yes pnpm@10 install --lockfile-only",
  yarn1: "npx --yes yarn@1 install",
  yarn4: "touch yarn.lock && npx --yes --package @yarnpkg/cli-dist@4 yarn install --mode update-lockfile",
};

function nodeSample(manager: keyof typeof LOCKING, runner: keyof typeof RUNNERS): Sample {
  const { script, packages, head, type } = RUNNERS[runner];
  const manifest = { name: "sample", type, scripts: { test: script }, devDependencies: { ...packages, ms: "2" } };
  const load = (name: string, from: string): string =>
    type === "module" ? `import ${name} from "${from}";` : `const ${name} = require("${from}");`;
  const exported = type === "module" ? "export default" : "module.exports =";
  return {
    files: { "package.json": JSON.stringify(manifest), ".gitignore": "node_modules\n.yarn\n.pnp.*\n" },
    prepare: LOCKING[manager],
    commit: (name) => ({
      [`src/${name}.js`]: `${load("ms", "ms")}\n${exported} () => ms("1s");\n`,
      [`test/${name}.test.js`]: `${head}\n${load("assert", "node:assert")}\n${load(name, `../src/${name}.js`)}
        test("${name} is 1000", () => assert.equal(${name}(), 1000));\n`,
    }),
  };
}

const PYTHON: Sample = {
  files: {
    "pyproject.toml": `[build-system]\nrequires = ["hatchling", "hatch-vcs"]\nbuild-backend = "hatchling.build"
      [project]\nname = "sample"\ndynamic = ["version"]\n[dependency-groups]\ntests = ["freezegun"]
      [tool.hatch]\nversion.source = "vcs"\nbuild.hooks.vcs.version-file = "src/sample/_version.py"\n`,
    "src/sample/__init__.py": "from ._version import __version__\n",
  },
  prepare: "git tag v1.2.0",
  commit: (name) => ({
    [`src/sample/${name}.py`]: `def ${name}():\n    return 1000\n`,
    [`tests/test_${name}.py`]: `import freezegun\nimport sample.${name}\n
def test_it():\n    assert (sample.${name}.${name}(), sample.__version__) == (1000, "1.2.0")\n`,
  }),
};

/** The test passes only with the locked version, and pytest starts only with its cache plugin. */
const UV: Sample = {
  files: {
    "pyproject.toml": `[project]\nname = "sample"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["six"]
      [tool.uv]\ndev-dependencies = ["pytest", "freezegun"]
      [tool.pytest.ini_options]\naddopts = "--strict-config --doctest-modules"\ncache_dir = ".cache"\n`,
    ".gitignore": ".tools\n",
  },
  prepare: "python3 -m venv .tools && .tools/bin/pip install -q uv && .tools/bin/uv lock -q -P six==1.15.0",
  commit: (name) => ({
    [`${name}.py`]: `def ${name}():\n    """\n    >>> ${name}()\n    1000\n    """\n    return 1000\n`,
    [`tests/test_${name}.py`]: `import freezegun, six, ${name}\n
def test_it():\n    assert (${name}.${name}(), six.__version__) == (1000, "1.15.0")\n`,
  }),
};

const GO: Sample = {
  files: { "go.mod": "module sample\n\ngo 1.19\n", "doc.go": "package sample\n" },
  prepare: "true",
  commit: (name) => ({
    [`${name}.go`]: `package sample\n\nfunc Get${name}() int { return 1000 }\n`,
    [`${name}_test.go`]: `package sample\n\nimport "testing"\n
func TestGet${name}(t *testing.T) { if Get${name}() != 1000 { t.Fail() } }\n`,
  }),
};

/** The fix is in one member, which must be built, and its test is in another. Each has its own version of a package. */
function workspaceSample(manager: "npm" | "pnpm" | "yarn1", node = 22): Sample {
  const core = { scripts: { build: "cp -R src dist" }, main: "dist/index.js", dependencies: { ms: "2.0.0" } };
  const app = {
    scripts: { test: "node --test" },
    dependencies: { "@sample/core": manager === "pnpm" ? "workspace:*" : "*", ms: "2.1.3" },
  };
  const version = 'require("ms/package.json").version';
  return {
    files: {
      "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"], engines: { node: `^${node}` } }),
      ...manager === "pnpm" && { "pnpm-workspace.yaml": "packages: [packages/*]\n" },
      "packages/core/package.json": JSON.stringify({ name: "@sample/core", version: "1.0.0", ...core }),
      "packages/app/package.json": JSON.stringify({ name: "app", version: "1.0.0", ...app }),
      ".gitignore": "node_modules\n",
    },
    prepare: LOCKING[manager] + (manager === "yarn1" ? " --ignore-engines" : ""),
    commit: (name) => ({
      [`packages/core/src/${name}.js`]: `module.exports = ${version};\n`,
      [`packages/app/${name}.test.js`]: `require("node:test")("${name}", () => require("node:assert").deepEqual(
        [require("@sample/core/dist/${name}.js"), ${version}, parseInt(process.versions.node)], ["2.0.0", "2.1.3", ${node}]));\n`,
    }),
  };
}

const SAMPLES: Readonly<Record<string, Sample>> = {
  "pytest": PYTHON,
  "uv": UV,
  "go": GO,
  "npm-workspace": workspaceSample("npm"),
  "pnpm-workspace": workspaceSample("pnpm"),
  "yarn1-workspace": workspaceSample("yarn1", 18),
  "npm-jest": nodeSample("npm", "jest"),
  "npm-node": nodeSample("npm", "node:test"),
  "pnpm-vitest": nodeSample("pnpm", "vitest"),
  "pnpm-jest": nodeSample("pnpm", "jest"),
  "yarn1-vitest": nodeSample("yarn1", "vitest"),
  "yarn4-jest": nodeSample("yarn4", "jest"),
};

export function mining(out: string, names = Object.keys(SAMPLES)): void {
  for (const name of names) {
    const { files, prepare, commit } = SAMPLES[name]!;
    const cwd = `${out}/${name}`;
    addCommits(`${cwd}/repo`, [{ message: "Start", files }]);
    assert.notEqual(sh(prepare, `${cwd}/repo`), undefined, `${name}: "${prepare}" failed`);
    const additions = ["first", "second"].map((added) => ({ message: `Add ${added}`, files: commit(added)! }));
    addCommits(`${cwd}/repo`, [{ message: "Lock" }, ...additions]);
    const args = ["task", "-q", "--config", CONFIG, "init", "--from-repo", "repo", "--mine", "2", "--network", "setup"];
    const env = { INIT_CWD: Deno.realPathSync(cwd) };
    const { stdout } = new Deno.Command(Deno.execPath(), { args, cwd, env, stderr: "inherit" }).outputSync();
    assert.match(new TextDecoder().decode(stdout), /has 2 audited tasks/, name);
    const installs = entriesOf(`${cwd}/workspaces/setup`).filter(({ isDirectory }) => isDirectory);
    assert.equal(installs.length, 1, `${name} was installed more than once`);
    console.log(`${name}: 2 tasks, 1 install`);
  }
}
