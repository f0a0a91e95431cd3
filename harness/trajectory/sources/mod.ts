/** The logs that `analyze` reads, by the name of their format. */
import { atif } from "./atif.ts";
import { claudeCode } from "./claude_code.ts";
import { codex } from "./codex.ts";
import type { LogFormat } from "./format.ts";
import { geminiCli } from "./gemini_cli.ts";
import { harnesslab } from "./harnesslab.ts";
import { miniSweAgent } from "./mini_swe_agent.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwenCode } from "./qwen_code.ts";

export const LOG_FORMATS: Readonly<Record<string, LogFormat>> = {
  "claude-code": claudeCode,
  codex,
  pi,
  opencode,
  "gemini-cli": geminiCli,
  "qwen-code": qwenCode,
  "mini-swe-agent": miniSweAgent,
  atif,
  harnesslab,
};
