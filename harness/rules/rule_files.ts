/** A project's AGENTS.md or CLAUDE.md, as the agents put it into the context. */
import { sentencesIn } from "./instructions.ts";
import { isInstruction } from "./wording.ts";

/** For Codex, its older versions, pi and Claude Code. In each, the group is the file's text. */
const BLOCKS = [
  /^# AGENTS\.md instructions.*\s+<INSTRUCTIONS>([^]*?)<\/INSTRUCTIONS>/gm,
  /^<user_instructions>([^]*?)<\/user_instructions>/gm,
  /^<project_instructions path=.*>([^]*?)<\/project_instructions>/gm,
  /^Contents of \S.*(?:CLAUDE|AGENTS)(?:\.local)?\.md\b.*:$([^]*?)(?=^Contents of |<\/system-reminder>|(?![^]))/gm,
];
const MAY_HAVE_BLOCK = /AGENTS\.|CLAUDE\.|_instructions/;
const CASE = "(?:when(?:ever)?|if|while|during|for|in|before|after)\\b";
/** A section under a heading such as "When you review", and a list after a line such as "If tests fail:". */
const FOR_ONE_CASE = new RegExp(`^#+ ${CASE}.*(?:\\n(?!#).*)*|^\\W*${CASE}.*:\\W*(?:\\n+(?:\\s*[-*+\\d]| ).*)+`, "gim");

export function ruleFilesIn(message: string): string[] {
  if (!MAY_HAVE_BLOCK.test(message)) return [];
  return BLOCKS.flatMap((block) => [...message.matchAll(block)].map(([, text]) => text!));
}

/** The sentences that give an instruction for all work. */
export function rulesInFile(text: string): string[] {
  const general = text.replace(/\r\n?/g, "\n").replace(FOR_ONE_CASE, "");
  return sentencesIn(general).filter(isInstruction);
}
