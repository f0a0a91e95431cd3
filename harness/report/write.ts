import { join } from "node:path";
import { toMarkdown } from "./blocks.ts";
import { details, overview } from "./sections.ts";
import type { Summary } from "./summary.ts";

export function writeReports(folder: string, summary: Summary): void {
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(folder, "summary.json"), `${JSON.stringify(summary, null, 2)}\n`);
  Deno.writeTextFileSync(join(folder, "report.md"), toMarkdown([...overview(summary), ...details(summary)]));
}
