/** Small programs to run as external agents. */
import { stringify } from "yaml";
import { type Config, configSchema } from "../experiment/settings.ts";
import { ROOT } from "./cli.ts";

export const EXAMPLE_AGENT = { command: "python3 /agent/run.py", files: `${ROOT}examples/my-agent` };

/**
 * Defines `ask TEXT [MODEL]` for bash, which makes one Chat request and prints the response. It starts much faster
 * than Python does.
 */
export const ASK = `ask() {
  local body='{"model":"'\${2:-$HARNESSLAB_MODEL}'","messages":[{"role":"user","content":"'$1'"}]}'
  exec 3<>/dev/tcp/127.0.0.1/8787
  printf 'POST /v1/chat/completions HTTP/1.0\\r\\ncontent-length: %s\\r\\n\\r\\n%s' \${#body} "$body" >&3
  cat <&3
}
`;

/** A task of one turn, which is done when done.txt says so. */
export function doneTask(more: Readonly<Record<string, unknown>> = {}): Record<string, string> {
  const checks = [{ name: "written", file: "done.txt", contains: "done" }];
  return {
    "task.yaml": stringify({ turns: ["Write done.txt."], checks, ...more }),
    "playbook.yaml": stringify({ turns: [{ steps: [{ write_file: { path: "done.txt", content: "done" } }] }] }),
    "workspace/notes.txt": "Notes\n",
  };
}

/** From a config as a file has it. */
export function parsedConfig(config: Readonly<Record<string, unknown>>): Config {
  return configSchema.parse({ runs: 1, ...config });
}
