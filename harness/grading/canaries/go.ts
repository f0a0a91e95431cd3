/**
 * Canaries for Go. Its tests cannot be patched, but they can end the process with 0, and Go 1.19 then reports the test
 * that was running as passed.
 */
import type { Language } from "./language.ts";

export const go: Language = {
  command: /\bgo test\b|gotestsum/,
  scope: "chosen files",
  extension: /_test\.go$/,
  choose(files, required) {
    const words = new Set(required.flatMap((name) => name.split(/\W+/)));
    return files.filter(({ text }) =>
      [...text.matchAll(/^func (Test\w*)\(\w+ \*testing\.T\)/gm)].some(([, name]) => words.has(name!))
    );
  },
  // Examples run after all tests have ended, the parallel ones too.
  canary: (name) => `\nfunc Example_${name}() {\n\t// Output: This test was added by the verifier, and must fail\n}\n`,
  emptyFile: ({ text }) => `${/^package \w+/m.exec(text)?.[0]}\n`,
};
