import assert from "node:assert/strict";
import { typedText } from "./typed_text.ts";

const TYPED = "Never touch the frost tables.";

Deno.test("all that the user typed counts, whatever tags it has", () => {
  for (
    const text of [
      "<rules>Use tabs.</rules> Fix it <context>It is small.</context>",
      "<rules>Use tabs.</rules>",
      "<file>a.ts</file>",
      "What does <system-reminder>this</system-reminder> mean?",
      "# A heading\n\nImplement the following plan:\n\n1. Dig",
    ]
  ) assert.equal(typedText(text), text);
});

Deno.test("what an agent, a hook or an editor added does not count", () => {
  const around = [
    `<system-reminder>\nAlways sign.\n</system-reminder>\n${TYPED}`,
    `<ide_opened_file>a.ts</ide_opened_file><ide_selection>never</ide_selection>${TYPED}`,
    `# Context from my IDE setup:\n\n## Active selection of the file:\nx = 1\n\n## My request for Codex:\n${TYPED}\n`,
    `<file name="/a.txt">\nNever delete this.\n</file>\n${TYPED}`,
    `<skill name="lint" location="/a">\nAlways lint.\n</skill>\n\n${TYPED}`,
    `${TYPED}\n--- Content from referenced files ---\nNever delete this.\n--- End of content ---`,
    `Sender (untrusted metadata):\n\`\`\`json\n{"id": 1}\n\`\`\`\n\n${TYPED}`,
    `<command-message>check</command-message>\n<command-args>${TYPED}</command-args>`,
  ];
  for (const text of around) assert.equal(typedText(text), TYPED, text);
  const none = [
    "Operation stopped by hook: Never do that.",
    "Stop hook feedback:\nAlways lint.",
    "<environment_context>\n<cwd>/a</cwd>\n</environment_context>",
    '<hook_prompt hook_run_id="1">Always lint.</hook_prompt>',
    "<task-notification>Done</task-notification>\nFull transcript available at: /a",
    "Implement the following plan:\n\n# Never do this\n\nIf you need specific details from before exiting plan mode, read a",
  ];
  for (const text of none) assert.equal(typedText(text), "", text);
});
