/** The `agent` of an arm, as a config has it. */
import { z } from "zod";
import { byName, mapping, oneOrMore, text, word } from "../../input/schema.ts";
import { APIS } from "../../models/protocols/protocol.ts";
import { mountList, setupCommands, variables } from "../../task/environment.ts";

const pathInHome = text.regex(
  /^(?!\/|(.*\/)?\.\.(\/|$))[\w./-]+$/,
  "must be a path inside HOME, such as .pi/agent/AGENTS.md",
);

export const agentFields = mapping({
  preset: text.optional().describe(
    "Takes every setting that is left out from this preset. env and config add to the preset's.",
  ),
  command: text.optional().describe("Runs once for each turn. The turn is on stdin, and stdout is the answer."),
  later_command: text.optional().describe("Takes its place from the second turn on."),
  files: text.optional().describe("A folder, relative to the config, that is shown read-only at /agent."),
  setup: setupCommands.optional(),
  env: variables.optional(),
  mounts: mountList.optional(),
  config: byName(pathInHome, z.string()).optional().describe(
    "Files to write in HOME. The shell fills in $VARIABLES and $(commands).",
  ),
  instructions: pathInHome.optional().describe("The file in HOME from which it reads standing instructions."),
  apis: oneOrMore(word(APIS)).optional().describe("The protocols that it can speak. Default: all."),
  compacts: z.boolean().optional().describe("false: it has no use for context_budget."),
  protect: z.boolean().optional().describe("true: install the files of `harnesslab protect` in its home."),
  timeout: z.number().positive().max(86_400).optional().describe("Seconds for one turn. Default: 1800."),
  command_tools: byName(text, text).optional()
    .describe("Its tools that run commands, each with the argument that holds the command."),
  tools: byName(text, byName(text, byName(z.string(), z.unknown()))).optional()
    .describe(
      "For the mock: the agent's call for each tool of a playbook, where $path stands for that argument of ours. " +
        "For an agent with no tools: `write_file: { reply: { text: FORM } }`, with $path and $content.",
    ),
});

export type AgentConfig = z.output<typeof agentFields>;

export const agentSchema = z.union([text.transform((preset): AgentConfig => ({ preset })), agentFields]);
