import { parseLine, tagOf } from "./parse.ts";
import type { Entry, Log } from "./types.ts";

export function parseLog(text: string): Log {
  const kept = new Map<string | number, Entry>();
  const rejected: number[] = [];
  text.split("\n").forEach((raw, index) => {
    const line = raw.replace(/\r$/, "").replace(/^\0+/, "").replace(/^<\d+>[^\s:]+: /, "");
    if (line === "" || line.startsWith("#")) return;
    const entry = line.endsWith("...") ? null : parseLine(line);
    if (!entry) return void rejected.push(index + 1);
    if (entry.path === "/healthz" && entry.client.startsWith("10.")) return;
    if (tagOf(line, "node") === "edge-7" && new Date(entry.time).toISOString().startsWith("2024-05-14")) {
      entry.time -= 3_600_000;
    }
    const key = tagOf(line, "rid") ?? index;
    kept.delete(key);
    kept.set(key, entry);
  });
  return { entries: [...kept.values()], rejected };
}
