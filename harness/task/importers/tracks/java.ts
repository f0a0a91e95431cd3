import { basename } from "node:path";
import { filesOf } from "../../../sandbox/files.ts";
import { matchesIn, testFiles, type Track } from "./track.ts";

const JARS = [
  "junit-platform-console-standalone",
  "junit-jupiter-api",
  "apiguardian-api",
  "assertj-core",
  "byte-buddy",
].map((name) => `/usr/share/java/${name}.jar`);
const CLASSPATH = JARS.join(":");

/** The libraries come first on the class path, so that no class of the solution's can stand in for one of theirs. */
const RUN_TESTS = `#!/bin/sh
javac -encoding UTF-8 -proc:none -cp ${CLASSPATH} -d /tmp/classes $(find src/main src/test -name '*.java') || exit
java -ea -Xmx1g -cp ${CLASSPATH}:/tmp/classes org.junit.platform.console.ConsoleLauncher --disable-banner \\
  --disable-ansi-colors --scan-classpath /tmp/classes --include-engine junit-jupiter --reports-dir /tmp/reports \\
  --config 'junit.jupiter.conditions.deactivate=org.junit.*DisabledCondition'
`;
/** Gradle would need the network. A missing library must stop the command, not fail each episode. */
const setup = {
  script: `for jar in ${JARS.join(" ")}; do
  [ -f $jar ] || { echo "$jar is missing. Install Debian's junit5 and libassertj-core-java"; exit 1; }
done
install -D run-tests /deps/bin/run-tests`,
  files: filesOf({ "run-tests": RUN_TESTS }),
};

const TESTS = /^\s*\/\*[^]*?\*\/|^\s*@Test\b(?:"(?:\\.|[^"\\])*"|[^"])*?\bvoid\s+(\w+)\s*\(/gm;
const REFERENCE = ".meta/src/reference/java/";

export const java: Track = {
  language: "java",
  needs: ["javac", "java"],
  note: "Every test must pass, those marked `@Disabled` too. The command `run-tests` runs them. Gradle is not used.",
  testNames: (exercise) =>
    testFiles(exercise, /^src\/test\/java\/\w+\.java$/).flatMap((path) =>
      matchesIn([exercise.read(path)], TESTS).map((name) => `${basename(path, ".java")}.${name}()`)
    ),
  runner: () => ({ command: 'run-tests; cp /tmp/reports/TEST-junit-jupiter.xml "$REPORT" 2>/dev/null', setup }),
  // The list of examples can leave out classes that they use.
  solution: ({ files, read }) =>
    Object.fromEntries(
      [...files.keys()].filter((path) => path.startsWith(REFERENCE))
        .map((path) => [path.replace(REFERENCE, "src/main/java/"), read(path)]),
    ),
};
