/** A JavaScript or TypeScript project: npm, pnpm or yarn, with node:test, jest or vitest. */
import { posix } from "node:path";
import { UsageError } from "../../../input/errors.ts";
import { type Files, filesOf, textAt } from "../../../sandbox/files.ts";
import { shellWord } from "../../../sandbox/shell.ts";
import { type Manifest, neededPackages, readManifest } from "./node_manifest.ts";
import { guessedCommand, JEST_REPORTER, scriptWithReport, withGradingFlags } from "./node_runners.ts";
import { nodeInstall, wantedNode } from "./node_version.ts";
import { linkingSteps, type Member, workspaceMembers, workspaceTest } from "./node_workspace.ts";
import type { GivenCommands, Project } from "./project.ts";

const DEPENDENCY_FILES = [
  "package.json",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "yarn.lock",
  ".npmrc",
  ".yarnrc.yml",
];
const DEPENDENCY_FOLDERS = ["patches", ".yarn"];
const NODE_DEPENDENCIES = [...DEPENDENCY_FILES, ...DEPENDENCY_FOLDERS.map((name) => `${name}/**`)];
/** The major version of pnpm that writes each version of the lock file. */
const PNPM_BY_LOCK: Readonly<Record<string, string>> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };
/** A runner that starts from /deps would load a second copy of itself through the tests' imports. */
const RUNNER_PATH = { PATH: "/node_modules/.bin" };
/** `pnpm test` would see no node_modules in the workspace, and try to install. */
const PNPM_SETTINGS = { pnpm_config_verify_deps_before_run: "false" };
/** Vite writes its bundled settings among the packages, which are read-only. */
const VITE_SCRATCH = "[ ! -d /deps/node_modules ] || ln -sfn /tmp /deps/node_modules/.vite-temp";

/** The packages go to /deps, and the sandbox shows them at /node_modules, where Node finds them from the workspace. */
export function nodeProject(files: Files, given: GivenCommands): Project {
  const manifest = readManifest(files);
  const members = given.setup ? [] : workspaceMembers(manifest, files);
  const tests = testCommand(manifest, { files, members, given: given.test });
  const usesReporter = tests.test.includes(JEST_REPORTER);
  const reporter = usesReporter ? ["npm install --prefix /deps/reporter --no-audit --no-fund jest-junit@16.0.0"] : [];
  const forRunner = [...reporter, ...tests.test.includes("vitest") ? [VITE_SCRATCH] : []];
  if (given.setup) return { setup: [given.setup, ...forRunner], env: RUNNER_PATH, ...tests };

  const node = given.image ? undefined : wantedNode(manifest, files);
  const hasPackages = members.length > 0 || Object.keys(neededPackages(manifest)).length > 0;
  // A project with no packages can do without the network, on the sandbox's own Node.
  if (!hasPackages && (!node || (given.network ?? "none") === "none")) return tests;

  const folders = DEPENDENCY_FOLDERS.filter((name) => [...files.keys()].some((path) => path.startsWith(`${name}/`)));
  const manifests = manifestsForInstall(manifest, members);
  const copied = new Set([...DEPENDENCY_FILES.filter((path) => files.has(path)), ...folders, ...manifests.keys()]);
  return {
    setup: [
      `tar -cf - ${[...copied].map(shellWord).join(" ")} | tar -xof - -C /deps`,
      "mkdir /deps/bin && cd /deps",
      ...node ? nodeInstall(node) : [],
      ...installSteps(manifest, { files, isWorkspace: members.length > 0 }),
      ...members.length > 0 ? linkingSteps(members) : [],
      ...forRunner,
    ],
    setupFiles: [...new Set([...NODE_DEPENDENCIES, ...manifests.keys()])],
    forSetup: manifests,
    env: { ...RUNNER_PATH, ...files.has("pnpm-lock.yaml") && PNPM_SETTINGS },
    ...tests,
  };
}

/** The project's own scripts would look for its source in /deps. Members need each other by their versions. */
function manifestsForInstall(root: Manifest, members: readonly Member[]): Files {
  const all = [{ folder: ".", manifest: { ...root, version: undefined } }, ...members];
  return filesOf(Object.fromEntries(all.map(({ folder, manifest }) => [
    posix.join(folder, "package.json"),
    JSON.stringify({ ...manifest, scripts: undefined }, null, 2),
  ])));
}

/** The package manager stays on the PATH, since scripts and agents call it. */
function installSteps(
  { packageManager = "" }: Manifest,
  { files, isWorkspace }: { files: Files; isWorkspace: boolean },
): string[] {
  const pinned = (name: string): string | undefined => new RegExp(`^${name}@(\\d[\\w.-]*)`).exec(packageManager)?.[1];
  const bring = (name: string, from: string): string =>
    `npm install --prefix /deps/manager --no-audit --no-fund ${from} && ` +
    `ln -s /deps/manager/node_modules/.bin/${name} /deps/bin`;
  if (files.has("pnpm-lock.yaml")) {
    const lockVersion = /^lockfileVersion: '?([\d.]+)/m.exec(textAt(files, "pnpm-lock.yaml"))?.[1] ?? "";
    // With every package at the top, a member's imports also work in the agent's own shell.
    const hoist = isWorkspace ? " --shamefully-hoist" : "";
    return [
      bring("pnpm", `pnpm@${pinned("pnpm") ?? PNPM_BY_LOCK[lockVersion] ?? "10"}`),
      `pnpm install --frozen-lockfile --store-dir /deps/.store${hoist}`,
      "rm -rf /deps/.store",
    ];
  }
  if (/^__metadata:/m.test(textAt(files, "yarn.lock"))) {
    const install = "YARN_IGNORE_PATH=1 YARN_NODE_LINKER=node-modules yarn install";
    return [bring("yarn", `@yarnpkg/cli-dist@${pinned("yarn") ?? "4"}`), install];
  }
  if (files.has("yarn.lock")) return [bring("yarn", "yarn@1"), "yarn install --frozen-lockfile --ignore-engines"];
  const isLocked = files.has("package-lock.json") || files.has("npm-shrinkwrap.json");
  return [`npm ${isLocked ? "ci" : "install"} --no-audit --no-fund`];
}

/** `given` is the user's own command. Without one, the test scripts are read, and then the packages and the imports. */
function testCommand(
  manifest: Manifest,
  { files, members, given }: { files: Files; members: readonly Member[]; given: string | undefined },
): Pick<Project, "test" | "report"> {
  const forRoot = (test: string | undefined): Pick<Project, "test" | "report"> | undefined => {
    if (!test) return undefined;
    return members.length > 0 ? workspaceTest(members, { files, rootTest: test }) : { test };
  };
  let found = forRoot(scriptWithReport(given ?? "npm test", manifest));
  if (!given) found ??= workspaceTest(members, { files, rootTest: undefined });
  if (!given) found ??= forRoot(guessedCommand(manifest, files));
  if (found) return { ...found, test: withGradingFlags(found.test, files) };
  const script = given ?? manifest.scripts?.test;
  throw new UsageError(
    `Found no node:test, jest or vitest${script ? ` in "${script}"` : ""}.\n` +
      "Give a --test that writes a JUnit or TAP report to $REPORT",
  );
}
