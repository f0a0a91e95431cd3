import type { Entry } from "./types.ts";

export function parseLine(line: string): Entry | null {
  throw new Error("not implemented");
}
