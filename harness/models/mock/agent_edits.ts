/** The mock for an agent that offers no tools, and takes its edits from the text of one reply, as aider does. */
import { filled, type ToolShapes } from "./agent_tools.ts";
import type { PlannedCall } from "./playbook.ts";

/** Such an agent shows the model the files by itself, and sends no results back. */
const ONLY_LOOKS = ["read_file", "list_files", "search_files", "run_tests"];

/** From `write_file: { reply: { text: FORM } }`: how a reply gives a whole file. */
export function fileForm(shapes: ToolShapes = {}): string | undefined {
  const form = shapes.write_file?.reply?.text;
  return typeof form === "string" ? form : undefined;
}

/** Each file that `calls` change, once and whole. Gives nothing if a call cannot be written so. */
export function asWholeFiles(
  calls: readonly PlannedCall[],
  { form, request }: { form: string; request: string },
): string[] | undefined {
  const files = new Map<string, string>();
  for (const { name, args } of calls) {
    if (ONLY_LOOKS.includes(name)) continue;
    const path = String(args.path);
    if (name === "write_file") {
      files.set(path, String(args.content));
      continue;
    }
    if (name !== "edit_file") return undefined;
    const before = files.get(path) ?? shownFile(path, { form, request });
    if (!before?.includes(String(args.old_text))) return undefined;
    files.set(path, before.replace(String(args.old_text), () => String(args.new_text)));
  }
  return [...files].map(([path, text]) => {
    const content = text === "" || text.endsWith("\n") ? text : `${text}\n`;
    return String(filled(form, { path, content }));
  });
}

/** The last copy of a file that the request shows, in the same form. */
function shownFile(path: string, { form, request }: { form: string; request: string }): string | undefined {
  const [opening, closing] = form.split(/\$content|\$\{content\}/).map((part) => String(filled(part, { path })));
  const copies = request.split(`\n${opening}`).slice(1);
  const last = copies.at(-1) ?? "";
  const end = closing ? `\n${last}`.indexOf(`\n${closing.trim()}`) : -1;
  return end < 0 ? undefined : last.slice(0, end);
}
