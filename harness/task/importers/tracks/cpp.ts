import { extname } from "node:path";
import { filesOf } from "../../../sandbox/files.ts";
import { matchesIn, type Track, unquoted } from "./track.ts";

/** Catch's own JUnit report leaves out a test case that has only sections or static assertions. */
const MAIN = String.raw`#define CATCH_CONFIG_MAIN
#include "catch.hpp"
struct Tap : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;
  std::string lines;
  int count = 0;
  void testCaseEnded(Catch::TestCaseStats const& stats) override {
    lines += stats.totals.testCases.allPassed() ? "ok " : "not ok ";
    lines += std::to_string(++count) + " - ";
    for (char c : stats.testInfo.name) {
      if (c == '#' || c == '\\') lines += '\\';
      lines += c;
    }
    lines += '\n';
  }
  void testRunEnded(Catch::TestRunStats const&) override {
    if (auto path = std::getenv("REPORT")) std::ofstream(path) << "1.." << count << '\n' << lines;
  }
};
CATCH_REGISTER_LISTENER(Tap)
`;
/** The flags of the track's CMakeLists.txt, which itself works only in a folder named after the exercise. */
const COMMAND = "g++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -pthread -DEXERCISM_RUN_ALL_TESTS " +
  "*.cpp /deps/main.o -o /tmp/tests && /tmp/tests";
const TESTS = /^\s*\/\*[^]*?\*\/|^#if.*_BENCHMARK[^]*?^#endif|^\s*TEST_CASE\((?:\s|\/\/.*)*("(?:\\.|[^"\\])*")/gm;

export const cpp: Track = {
  language: "cpp",
  needs: ["g++"],
  note: `Every test must pass, as run by \`${COMMAND}\`. CMake is not used.`,
  testNames: ({ tests, read }) => matchesIn(tests.map(read), TESTS).map((literal) => unquoted(literal).trim()),
  runner: ({ read }) => ({
    command: COMMAND,
    // Catch takes far longer to compile than an exercise does, and is the same in all of them.
    setup: {
      script: "g++ -std=c++17 -c main.cpp -o /deps/main.o",
      files: filesOf({ "main.cpp": MAIN, "catch.hpp": read("test/catch.hpp") }),
    },
  }),
  solution: ({ editable, examples, read }) =>
    Object.fromEntries(editable.flatMap((path) => {
      const example = examples.find((example) => extname(example) === extname(path));
      return example ? [[path, read(example)]] : [];
    })),
};
