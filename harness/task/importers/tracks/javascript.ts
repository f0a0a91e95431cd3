import { filesOf } from "../../../sandbox/files.ts";
import { quoted } from "../../../sandbox/shell.ts";
import { exampleForStub, matchesIn, type Track, unquoted } from "./track.ts";

const dependencies = {
  "@babel/core": "7.25.2",
  "@exercism/babel-preset-javascript": "0.2.1",
  "core-js": "3.37.1",
  "jest": "29.7.0",
  "jest-junit": "16.0.0",
};
/** The same for every exercise, so that it is installed once. */
const setup = {
  script: `cp package.json /deps
cd /deps
npm install --ignore-scripts --no-audit --no-fund --fetch-retries 0`,
  files: filesOf({ "package.json": JSON.stringify({ private: true, dependencies }) }),
};

const TESTS = /^\s*\/\*[^]*?\*\/|^\s*x?(?:test|it)(?:\.skip)?\(\s*('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`$]*`)/gm;
const UNSKIP = String.raw`s/^([[:space:]]*)x?(test|it|describe)(\.skip)?\(/\1\2(/`;

export const javascript: Track = {
  language: "javascript",
  needs: ["node", "npm"],
  note: "Every test must pass, those marked `xtest`, `xit` or `.skip` too. `jest` is installed.",
  testNames: ({ tests, read }) => matchesIn(tests.map(read), TESTS).map(unquoted),
  runner({ tests }) {
    const paths = tests.map(quoted).join(" ");
    const command = `sed -i -E ${quoted(UNSKIP)} ${paths} &&
JEST_JUNIT_OUTPUT_FILE=$REPORT JEST_JUNIT_TITLE='{title}' JEST_JUNIT_CLASSNAME='{classname}' \\
jest --runInBand --reporters default --reporters jest-junit --runTestsByPath ${paths}`;
    return { command, setup };
  },
  solution: exampleForStub,
};
