import type { Entry } from "./types.ts";

export function parseLine(line: string): Entry | null {
  const words = line.split(" ");
  if (words.length < 8 || words.slice(8).some((word) => !word.includes("="))) return null;
  const [stamp, hops, method, target, code, size, took, pools] = words;
  const [time, bytes, ms] = [timeOf(stamp), bytesOf(size), msOf(took)];
  if ([time, bytes, ms].some(Number.isNaN) || !hops || !/^[A-Z]+$/.test(method) || !target.startsWith("/")) return null;
  if (!/^([1-5]\d\d|000)$/.test(code) || !/^[a-z\d-]+(>[a-z\d-]+)*$/.test(pools)) return null;
  const tried = pools === "-" ? [] : pools.split(">");
  const last = tried.at(-1) ?? null;
  return {
    time,
    client: hops.split(",")[0].replace(/^\[(.*)\]$/, "$1"),
    method,
    path: target.split("?")[0],
    status: code === "000" ? 499 : Number(code),
    bytes,
    ms,
    upstream: last === "cart" ? "basket" : last,
    cached: ["HIT", "STALE"].includes(tagOf(line, "cache") ?? ""),
    attempts: tried.length,
  };
}

export function tagOf(line: string, key: string): string | undefined {
  return line.split(" ").slice(8).find((word) => word.startsWith(`${key}=`))?.slice(key.length + 1);
}

function timeOf(text: string): number {
  if (/^@\d+$/.test(text)) return Number(text.slice(1)) * 1000;
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z$/.test(text) ? Date.parse(text) : NaN;
}

function bytesOf(text: string): number {
  if (text === "-") return 0;
  return /^\d+k?$/.test(text) ? parseInt(text, 10) * (text.endsWith("k") ? 1024 : 1) : NaN;
}

function msOf(text: string): number {
  if (/^\d+us$/.test(text)) return Math.round(parseInt(text, 10) / 1000);
  if (/^\d+(\.\d{1,3})?s$/.test(text)) return Math.round(parseFloat(text) * 1000);
  return /^\d+$/.test(text) ? Number(text) : NaN;
}
