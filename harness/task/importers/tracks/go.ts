import { withTap } from "./tap.ts";
import { exampleForStub, matchesIn, type Track } from "./track.ts";

/** A subtest counts under its parent's name, since a parent passes even if its subtests skip. */
const RESULT = `match($0, /--- (PASS|FAIL|SKIP): [^ \\/]+/) {
  result(substr($0, RSTART + 10, RLENGTH - 10), substr($0, RSTART + 4, 4) == "PASS")
}`;
/** A constraint that negates nothing holds only when a tag is given. Those files are bonus work. */
const NEEDS_TAG = /^\/\/go:build [^!\n]*$/m;

export const go: Track = {
  language: "go",
  needs: ["go", "awk"],
  env: { GOTOOLCHAIN: "local" },
  testNames({ files, tests, read }) {
    // An exercise in several steps lists only its first test file.
    const unlisted = [...files.keys()].filter((path) => /^[^/]+_test\.go$/.test(path) && !NEEDS_TAG.test(read(path)));
    return matchesIn([...tests, ...unlisted].map(read), /^\/\*[^]*?\*\/|^func (Test\w*)\(\w+ \*testing\.T\)/gm);
  },
  // Vet is no test, and with an empty cache it takes longer than the rest.
  runner: () => ({ command: withTap("go test -vet=off -v .", RESULT) }),
  solution: exampleForStub,
};
