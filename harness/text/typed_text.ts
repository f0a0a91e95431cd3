/** What the user typed, out of a message to which their agent, its hooks or their editor have added. */

/** Around the text that `protect` adds after a compaction. */
export const RESTORED_TAG = "harnesslab-restored";

/** The tags that agents put around what they add. Any other tag is the user's own. */
const ADDED_TAGS = [
  /system[-_](reminder|instructions?)|ide_\w+|(local-)?command-\w+|bash-(input|std\w+)|[\w-]+-hook/,
  /(task|subagent)[-_]notification|teammate-message|(environment|hook|session|runtime|goal|\w+_internal)_context/,
  /user_(instructions|shell_command|action)|turn_aborted|hook_prompt|recommended_plugins|qwen:[\w-]+/,
  /skill(?= name=|>\s*<name>)|file(?= name=)|image(?= name=|>\s*<\/)/,
  new RegExp(RESTORED_TAG),
];
const OPENING_TAG = new RegExp(`(?<=^|>)[ \\t]*<(${ADDED_TAGS.map(({ source }) => source).join("|")})[\\s>]`, "gm");
/** Other marks around added text. */
const ADDED_BLOCKS = [
  /^--- Content from referenced files ---$[^]*^--- End of content ---$/m,
  /^<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>$[^]*^<<<END_OPENCLAW_INTERNAL_CONTEXT>>>$/m,
  /^(?:[\w ]{1,40}\(untrusted[\w ,]{0,40}\):\n```json\n[^`]*```\s*)+/,
];
/** The starts of messages that are all the agent's own. */
const NOT_TYPED = new RegExp(
  "^(# AGENTS\\.md instructions|\\[Request interrupted|Caveat: The messages below|Operation stopped by hook|" +
    "\\w+ hook (feedback|error|blocking error)|Base directory for this skill:|OpenClaw runtime context|" +
    "This session is being continued from|Another language model started to solve|<task-notification>)",
);
/** In each, the group is what was typed. */
const FORMS = [
  // A slash command.
  /^<command-[^]*<command-args>([^]*)<\/command-args>/,
  // Codex in an editor starts with the selection and the open tabs.
  /^# [^]*?\n## My request(?: for Codex)?:([^]*)/,
  // Claude Code starts a new context with the plan that its model wrote.
  /^Implement the following plan:\n\n(?=[^]*before exiting plan mode)(?:[^]*\nUser feedback on this plan:([^]*))?/,
];

/** Empty if they typed none of it. */
export function typedText(message: string): string {
  const text = message.trim();
  if (NOT_TYPED.test(text)) return "";
  const form = FORMS.map((form) => form.exec(text)).find(Boolean);
  if (form) return (form[1] ?? "").trim();
  const own = ADDED_BLOCKS.reduce((rest, block) => rest.replace(block, ""), withoutAddedTags(text)).trim();
  return NOT_TYPED.test(own) ? "" : own;
}

function withoutAddedTags(text: string): string {
  const neverClosed = new Set<string>();
  let own = "";
  let from = 0;
  for (const { 1: tag, index } of text.matchAll(OPENING_TAG)) {
    if (index < from || neverClosed.has(tag!)) continue;
    const end = text.indexOf(`</${tag}>`, index);
    if (end < 0) {
      neverClosed.add(tag!);
      continue;
    }
    own += text.slice(from, index);
    from = end + `</${tag}>`.length;
  }
  return own + text.slice(from);
}
