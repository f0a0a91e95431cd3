import { basename } from "node:path";
import { quoted } from "../../../sandbox/shell.ts";
import { withTap } from "./tap.ts";
import { exampleForStub, testFiles, type Track } from "./track.ts";

const FILES = /^tests\/[^/]+\.rs$/;
const RESULT = `/^test [^ ]+ (- should panic )?\\.\\.\\. / { result($2, $NF == "ok") }`;
/** Comments and literals are tokens too, so that the braces in them do not count. */
const TOKENS =
  /\/\/.*|\/\*[^]*?\*\/|\br(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'|#\[test\]|\bmod (\w+)\s*\{|\bfn (\w+)|[{}]/g;

/** With their modules, since one name is often used in several. */
function namesIn(source: string): string[] {
  const names: string[] = [];
  const scopes: (string | undefined)[] = [];
  let marked = false;
  for (const [token, , module, name] of source.matchAll(TOKENS)) {
    if (module || token === "{") scopes.push(module);
    else if (token === "}") scopes.pop();
    else if (token === "#[test]") marked = true;
    else if (name && marked) {
      names.push([...scopes, name].filter(Boolean).join("::"));
      marked = false;
    }
  }
  return names;
}

/** No crate is fetched, so an exercise or a reference that needs one cannot pass. */
export const rust: Track = {
  language: "rust",
  needs: ["cargo", "awk"],
  // Build output would otherwise count among the agent's changes.
  env: { CARGO_TARGET_DIR: "/tmp/target", CARGO_NET_OFFLINE: "true" },
  note: "Every test must pass, as run by `cargo test --all-features -- --include-ignored`.",
  testNames: (exercise) => testFiles(exercise, FILES).map(exercise.read).flatMap(namesIn),
  runner(exercise) {
    const targets = testFiles(exercise, FILES).map((path) => `--test ${quoted(basename(path, ".rs"))}`).join(" ");
    // With one thread, a result's line is written in two parts, and a child process's output can come between them.
    const runner = `cargo test --all-features --no-fail-fast ${targets} -- --include-ignored --test-threads 2`;
    return { command: withTap(runner, RESULT) };
  },
  solution: exampleForStub,
};
