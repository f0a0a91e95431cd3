/** The format of plugin.yaml. */
// @ts-types="@types/semver"
import semver from "semver";
import { z } from "zod";
import { mapping, oneOrMore, text, word } from "../input/schema.ts";
import { VERSION } from "../version.ts";

const exported = text.regex(/^[A-Za-z_]\w{0,63}$/, "must be the name of an export: letters, digits and _");
const tool = mapping({
  name: exported,
  description: text,
  parameters: z.record(z.string(), z.unknown()).default({ type: "object", properties: {} }).describe("A JSON Schema."),
});

export const manifestSchema = mapping({
  name: text.regex(/^[\w.-]{1,64}$/, "may hold only letters, digits, and . _ -"),
  version: text,
  harness: text.refine((range) => semver.validRange(range), 'must be a range of versions, such as ">=0.1.0 <1"')
    .refine(
      (range) => semver.satisfies(VERSION, range),
      `does not allow this harnesslab, which is ${VERSION}. Upgrade one of them`,
    ),
  entry: text.optional().describe("A TypeScript or JavaScript module, for the embedded sandbox."),
  command: text.optional().describe("In place of entry: a strategy that speaks JSON lines, for the system sandbox."),
  provides: mapping({
    strategies: oneOrMore(exported).default([]),
    tools: oneOrMore(tool).default([]),
    hooks: oneOrMore(exported).default([]),
  }).refine((parts) => Object.values(parts).flat().length > 0, "is empty. Name a strategy, a tool or a hook"),
  permissions: z.array(word(["model", "read_workspace", "write_workspace"])).default([]),
})
  .refine(({ entry, command }) => !entry !== !command, 'needs either "entry" or "command"')
  .refine(
    ({ command, provides }) => !command || provides.tools.length + provides.hooks.length === 0,
    "a command can provide only strategies",
  );

export type Manifest = z.output<typeof manifestSchema>;
