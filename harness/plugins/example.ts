import { VERSION } from "../version.ts";

/** The plugin that `init --plugin` writes. */
export const EXAMPLE_PLUGIN: Readonly<Record<string, string>> = {
  "plugin.yaml": `name: my-plugin
version: 0.1.0
harness: ">=${VERSION}" # the versions of harnesslab that it works with
entry: main.ts
provides:
  strategies: [shorten] # each is an export of the entry
permissions: [] # any of: model, read_workspace, write_workspace
`,
  "main.ts": `interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tokens: number;
}

/** Runs before each request. Returns the messages to send, or nothing to send the view as it is. */
export function shorten({ view, size, budget }: { view: Message[]; size: number; budget: number }) {
  if (size <= budget) return;
  // The model has not yet read the results that follow its last reply.
  const unread = view.findLastIndex((message) => message.role === "assistant");
  return view.map((message, index) =>
    message.role === "tool" && index < unread && message.content.length > 300
      ? { ...message, content: "[Shortened] " + message.content.slice(0, 200) }
      : message
  );
}
`,
};
