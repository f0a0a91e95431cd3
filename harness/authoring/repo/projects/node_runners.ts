/** Turns a test script into a command that writes a report, for node:test, jest or vitest. */
import { type Files, textOf } from "../../../sandbox/files.ts";
import { type Manifest, neededPackages } from "./node_manifest.ts";

export const JEST_REPORTER = "/deps/reporter/node_modules/jest-junit";
/** The usual 5 s would fail a right fix on a busy machine. */
const TEST_TIMEOUT_MS = 30_000;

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

/** On a small machine jest runs the tests in its own process, where they see our flags and can end it. */
function withWorkers(flags: string): string {
  return / (--runInBand|-i|--maxWorkers|-w)\b/.test(flags) ? flags : `${flags} --maxWorkers=2`;
}

/** Gives tests more time, unless the project sets a limit itself, and switches off a type check that its settings add. */
export function withGradingFlags(command: string, files: Files): string {
  const settings = [...files].filter(([path]) => /(^|\/)(package\.json|(vitest|vite|jest)\.[\w.]+)$/.test(path))
    .map(([, file]) => textOf(file)).join("\n");
  // Before version 1, vitest may not have these flags.
  if (/"vitest": "\D*0\./.test(settings)) return command;
  const timeout = /test-?timeout/i.test(command + settings) ? "" : ` --testTimeout=${TEST_TIMEOUT_MS}`;
  const types = /\btypecheck: \{/.test(settings) ? " --typecheck.enabled=false" : "";
  return command.replaceAll(" --reporter=junit", `${timeout}${types}$&`).replaceAll(
    " --coverage=false",
    `${timeout}$&`,
  );
}

/** For a project with no test script, from its packages and its imports. */
export function guessedCommand(manifest: Manifest, files: Files): string | undefined {
  const installed = Object.keys(neededPackages(manifest)).find((name) => name === "vitest" || name === "jest");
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
