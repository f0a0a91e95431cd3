/** A JavaScript or TypeScript project: npm, pnpm or yarn, with node:test, jest or vitest. */
import { UsageError } from "../../../input/errors.ts";
import { parseJson } from "../../../input/json.ts";
import { type Files, filesOf, textAt, textOf } from "../../../sandbox/files.ts";
import type { GivenCommands, Project } from "./project.ts";

interface Manifest {
  readonly scripts?: Readonly<Record<string, string>>;
  readonly dependencies?: object;
  readonly devDependencies?: object;
  readonly packageManager?: string;
  readonly workspaces?: unknown;
}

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
const JEST_REPORTER = "/deps/reporter/node_modules/jest-junit";
/** The major version of pnpm that writes each version of the lock file. */
const PNPM_BY_LOCK: Readonly<Record<string, string>> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };

/** What each runner is called in a script, and what makes it write a report. */
const RUNNERS: readonly { call: RegExp; variables?: string; completed(call: string, flags: string): string }[] = [
  {
    call: /(?<![\w-])vitest( (run|watch|dev))?(?= |$)/,
    completed: (_, flags) => `vitest run${flags} --reporter=junit --outputFile=$REPORT`,
  },
  {
    call: /(?<![\w-])jest(\.js)?(?= |$)/,
    variables: "JEST_JUNIT_OUTPUT_FILE=$REPORT ",
    completed: (call, flags) => `${call}${withWorkers(flags)} --coverage=false --reporters ${JEST_REPORTER}`,
  },
  {
    call: /\b(node|tsx)\b.* --test(?= |$)/,
    completed: (call, flags) => `${call} --test-reporter=tap --test-reporter-destination=$REPORT${flags}`,
  },
];
const SEPARATOR = /\s*(?:&&|;)\s*/;
const WRAPPERS = /(?<![\w/-])(cross-env|npx|c8|nyc|(pnpm|yarn)( exec| run)?) (--\S+ )*/g;
const UNWANTED_FLAGS =
  / --(coverage[\w.=-]*|watch\w*|typecheck|experimental-test-coverage|(test-)?reporters?(-destination)?[= ]\S+)(?= |$)/g;

/** The packages go to /deps, and the sandbox shows them at /node_modules, where Node finds them from the workspace. */
export function nodeProject(files: Files, given: GivenCommands): Project {
  const manifest = (parseJson(textOf(files.get("package.json")!), "package.json", "Fix it") ?? {}) as Manifest;
  const test = testCommand(manifest, { files, given: given.test });
  const usesReporter = test.includes(JEST_REPORTER);
  const reporter = usesReporter ? ["npm install --prefix /deps/reporter --no-audit --no-fund jest-junit@16.0.0"] : [];
  // A runner that starts from /deps would load a second copy of itself through the tests' imports.
  const env = { PATH: "/node_modules/.bin" };
  if (given.setup) return { setup: [given.setup, ...reporter], env, test };
  if (packagesOf(manifest).length === 0) return { test };

  if (manifest.workspaces || /^packages:\s*(\[\s*[^\]\s]|\n\s*-)/m.test(textAt(files, "pnpm-workspace.yaml"))) {
    throw new UsageError(
      "It is a workspace of several packages, which init cannot install.\nGive --setup and --test, or name one package's folder as --from-repo",
    );
  }
  const folders = DEPENDENCY_FOLDERS.filter((name) => [...files.keys()].some((path) => path.startsWith(`${name}/`)));
  const copied = [...DEPENDENCY_FILES.filter((path) => files.has(path)), ...folders];
  return {
    setup: [
      `cp -R ${copied.join(" ")} /deps`,
      "cd /deps",
      installCommand(manifest, files),
      ...reporter,
    ],
    setupFiles: NODE_DEPENDENCIES,
    // The project's own scripts would look for its source in /deps.
    forSetup: filesOf({
      "package.json": JSON.stringify({ ...manifest, scripts: undefined, version: undefined }, null, 2),
    }),
    env,
    test,
  };
}

/** On a small machine jest runs the tests in its own process, where they see our flags and can end it. */
function withWorkers(flags: string): string {
  return / (--runInBand|-i|--maxWorkers|-w)\b/.test(flags) ? flags : `${flags} --maxWorkers=2`;
}

function packagesOf({ dependencies, devDependencies }: Manifest): string[] {
  return Object.keys({ ...dependencies, ...devDependencies });
}

function installCommand({ packageManager = "" }: Manifest, files: Files): string {
  const pinned = (name: string): string | undefined => new RegExp(`^${name}@(\\d[\\w.-]*)`).exec(packageManager)?.[1];
  if (files.has("pnpm-lock.yaml")) {
    const lockVersion = /^lockfileVersion: '?([\d.]+)/m.exec(textAt(files, "pnpm-lock.yaml"))?.[1] ?? "";
    const version = pinned("pnpm") ?? PNPM_BY_LOCK[lockVersion] ?? "10";
    return `npx --yes pnpm@${version} install --frozen-lockfile --store-dir /deps/.store && rm -rf /deps/.store`;
  }
  if (/^__metadata:/m.test(textAt(files, "yarn.lock"))) {
    const yarn = `npx --yes --package @yarnpkg/cli-dist@${pinned("yarn") ?? "4"} yarn`;
    return `YARN_IGNORE_PATH=1 YARN_NODE_LINKER=node-modules ${yarn} install`;
  }
  if (files.has("yarn.lock")) return "npx --yes yarn@1 install --frozen-lockfile --ignore-engines";
  const isLocked = files.has("package-lock.json") || files.has("npm-shrinkwrap.json");
  return `npm ${isLocked ? "ci" : "install"} --no-audit --no-fund`;
}

/** `given` is the user's own command. Without one, the test script is read, and then the packages and the imports. */
function testCommand(manifest: Manifest, { files, given }: { files: Files; given: string | undefined }): string {
  const found = scriptWithReport(given ?? "npm test", manifest) ??
    (given ? undefined : guessedCommand(manifest, files));
  if (found) return found;
  const script = given ?? manifest.scripts?.test;
  throw new UsageError(
    `Found no node:test, jest or vitest${script ? ` in "${script}"` : ""}.\n` +
      "Give a --test that writes a JUnit or TAP report to $REPORT",
  );
}

function guessedCommand(manifest: Manifest, files: Files): string | undefined {
  const installed = packagesOf(manifest).find((name) => name === "vitest" || name === "jest");
  if (installed) return scriptWithReport(installed);
  const modules = [...files].filter(([path]) => /\.[cm]?[jt]s$/.test(path));
  return modules.some(([, file]) => /["']node:test["']/.test(textOf(file)))
    ? scriptWithReport("node --test")
    : undefined;
}

/**
 * `script` up to the command that starts a runner, which is made to write a report. Of the scripts that it calls, the
 * linters and builds are left out.
 */
export function scriptWithReport(script: string, manifest: Manifest = {}): string | undefined {
  const parts = script.split(SEPARATOR);
  for (const [index, part] of parts.entries()) {
    const commands = commandsOf(part, manifest);
    const at = commands.findIndex(withReport);
    if (at < 0) continue;
    const preparing = commands.slice(0, at).filter((command) => /^(cd|export) /.test(command));
    return [...parts.slice(0, index), ...preparing, withReport(commands[at]!)].join(" && ");
  }
  return undefined;
}

function withReport(command: string): string | undefined {
  const plain = command.replace(WRAPPERS, "").replace(UNWANTED_FLAGS, "");
  for (const { call, variables = "", completed } of RUNNERS) {
    const found = call.exec(plain);
    if (!found) continue;
    return variables + plain.slice(0, found.index) + completed(found[0], plain.slice(found.index + found[0].length));
  }
  return undefined;
}

/** The commands of the script that `command` runs, or else itself. Its arguments go to the last one, as with npm. */
function commandsOf(command: string, manifest: Manifest, callers: readonly string[] = []): string[] {
  const [, name = "", args = ""] = /^(?:npm|pnpm|yarn)(?: run)? ([\w:.-]+)(?: --(?= ))?(.*)/.exec(command) ?? [];
  const script = manifest.scripts?.[name];
  if (typeof script !== "string") return [command];
  if (callers.includes(name)) return [];
  return (script + args).split(SEPARATOR).flatMap((part) => commandsOf(part, manifest, [...callers, name]));
}
