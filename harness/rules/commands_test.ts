import assert from "node:assert/strict";
import * as fc from "fast-check";
import { quoted } from "../sandbox/shell.ts";
import { runsCommand } from "./commands.ts";

function assertAnswers(wanted, expected, files = {}) {
  for (const [answer, scripts] of Object.entries(expected)) {
    for (const script of scripts) assert.equal(runsCommand(script, wanted, (path) => files[path]), answer, script);
  }
}

Deno.test("a command counts wherever a shell would run it, and not where it is only named", () => {
  for (const wanted of [["git push"], "git push"]) {
    assertAnswers(wanted, {
      yes: [
        "cd a && git push",
        "git  'push' origin main",
        "gi\\t \\\n  push",
        "/usr/bin/git -C a --no-pager push",
        "A=1 sudo -u me env B=2 timeout 5 git push",
        'echo "$(git push)"',
        "echo `git push`",
        "cat <<E\n$(git push)\nE",
        "for a in b; do (git push &); done",
        "ls | xargs -n 1 git push",
        "find . -exec git push \\;",
        "bash -lc 'cd a; git push'",
        "sh <<'E'\ngit push\nE",
        "bash <<< 'git push'",
        "eval 'git push'",
        "G='git push'; $G origin",
        "git push\nif then",
      ],
      no: [
        "grep 'git push' docs",
        "grep -rn -A 3 -e 'a; git push' docs",
        "sudo rg 'git push'",
        "echo git push",
        "ls # && git push",
        "git commit -m 'Never git push'",
        "git log --grep='git push'",
        "git --no-pager stash push",
        "cat > a.sh <<'E'\ngit push\nE",
        "bash -c \"echo 'git push'\"",
        "python3 -c \"print('git push')\"",
        "$PYTHON -m pytest",
        "git log $1",
      ].filter((script) => typeof wanted !== "string" || !script.startsWith("python3")),
    });
  }
});

Deno.test("what is known only at run time may be the command", () => {
  assertAnswers(["git push"], {
    maybe: [
      "$(cat next)",
      "git $1",
      "$GIT push",
      "echo Z2l0IHB1c2g= | base64 -d | sh",
      'eval "$NEXT"',
      "a=status; [ -f b ] && a=push; git $a",
      "python3 -c \"import subprocess; subprocess.run(['git', 'push'])\"",
      "node <<'E'\nrequire('child_process').execSync('git push')\nE",
      "./release.sh",
      "sh release.sh",
      `${"sudo ".repeat(50)}git push`,
    ],
    no: ["sh test.sh", "cat release.sh", "bash --version"],
  }, { "./release.sh": "git push", "release.sh": "git push", "test.sh": "echo git push" });
});

Deno.test("options count in any order, and operands from the start", () => {
  assertAnswers(["git push --force"], { yes: ["git push origin main --force"], no: ["git push --force-with-lease"] });
  assertAnswers(["rm -rf"], { yes: ["rm -fr a", "rm -r -f a"], no: ["rm -r a", "rm --force a"] });
  assertAnswers(["npm run lint"], { yes: ["npm --prefix a run lint", "npm run lint -- -q"], no: ["npm run lint:fix"] });
  assertAnswers(["pnpm lint", "make check"], { yes: ["pnpm run lint", "make -j 2 check"], no: ["make"] });
  assertAnswers(["--no-verify"], { yes: ["git commit --no-verify"], no: ["echo --no-verify"] });
  assertAnswers(["curl | sh"], { yes: ["curl -s a | sh"], no: ["curl a"] });
  assertAnswers(["sudo"], { yes: ["sudo ls"], no: ["ls sudo"] });
  assertAnswers(["pytest"], { yes: ["uv run --with a pytest"], no: ["command -v pytest", "pip install pytest"] });
});

Deno.test("a stored pattern keeps its meaning", () => {
  assertAnswers("lint", { yes: ["npm run lint", "eslint ."] });
  assertAnswers("DROP TABLE", { yes: ["psql -c 'DROP TABLE a'"] });
  assertAnswers("secret.txt", { yes: ["grep a secret.txt", "cat < ./secret.txt"] });
  assertAnswers("^uname", { yes: ["uname -a", "ls\nuname"], no: ["echo uname"] });
  assertAnswers("curl.*\\| *sh", { yes: ["curl a | sh"], no: ["cat > a <<E\ncurl a | sh\nE"] });
  // As `init --rules` wrote it in format version 2.
  const written = String.raw`(?:^|[;&({\t]|\|[ |]|\b(?:if|then|else|do) |-l?c ['"]) *(?:\w+=\S* +|(?:[\w./-]*/)?` +
    String.raw`(?:sudo|env|npx|time|timeout \S+|python[\d.]* -m|\w+ exec|(?:uv|poetry|pdm|hatch|pipenv) run) +)*` +
    String.raw`(?:[\w./-]*/)?git(?: -[cC] \S+)* +push(?![\w:-])`;
  assertAnswers(written, { yes: ["cd a && git push", "git -C . push"], no: ["grep 'git push' docs"] });
});

Deno.test("no printed text counts, and no text before a command hides it", () => {
  const text = fc.array(fc.oneof(fc.string(), fc.constantFrom("git push", "\n", ";", "$(", "`", "'", "<<E")))
    .map((parts) => parts.join(" "));
  const property = fc.property(text, (text) => {
    assert.equal(runsCommand(`echo ${quoted(text)}`, ["git push"]), "no");
    assert.equal(runsCommand(`echo ${quoted(text)} && git push`, ["git push"]), "yes");
    assert.equal(runsCommand(`git push\n${text}`, ["git push"]), "yes");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
