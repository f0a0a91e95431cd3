import assert from "node:assert/strict";
import config from "../../deno.json" with { type: "json" };
import { parseArguments } from "./arguments.ts";
import { COMMANDS } from "./flags.ts";
import { EXAMPLES, helpOrVersion } from "./help.ts";

Deno.test("--help has each command in one group, with an example that the command accepts", () => {
  const overview = helpOrVersion(["--help"]);
  for (const [name, spec] of Object.entries(COMMANDS)) {
    assert.equal(overview.match(new RegExp(`^  ${name} .*\\n +harnesslab ${name} `, "gm"))?.length, 1, name);
    parseArguments(EXAMPLES[name].match(/"[^"]*"|\S+/g), spec);
    assert.equal(config.tasks[name], `${config.tasks.harnesslab} ${name}`);
  }
});

Deno.test("a command's help has its example and flags, and a recorded program keeps its own --help", () => {
  assert.match(helpOrVersion(["help", "Analyse"]), /^Usage: harnesslab analyze[^]*Example: [^]*--since WHEN/);
  assert.equal(helpOrVersion(["analyze", "-h"]), helpOrVersion(["help", "analyze"]));
  assert.equal(helpOrVersion(["record", "--", "program", "--help"]), undefined);
});
