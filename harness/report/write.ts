import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import type { Results } from "../results/read.ts";
import { statOf } from "../sandbox/files.ts";
import type { Summary } from "../statistics/summary.ts";
import { toMarkdown } from "./blocks.ts";
import { reportPage } from "./html/page.ts";
import { overview, reliability, survival } from "./sections.ts";

export function writeReports(folder: string, { summary, results }: { summary: Summary; results: Results }): void {
  if (statOf(folder)?.isFile) throw new UsageError(`${folder} is a file. Give --out a folder`);
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(folder, "summary.json"), `${JSON.stringify(summary, null, 2)}\n`);
  Deno.writeTextFileSync(
    join(folder, "report.md"),
    toMarkdown([...overview(summary), ...summary.cases ? [] : [...survival(summary), ...reliability(summary)]]),
  );
  Deno.writeTextFileSync(join(folder, "report.html"), reportPage(summary, { results, folder }));
}
