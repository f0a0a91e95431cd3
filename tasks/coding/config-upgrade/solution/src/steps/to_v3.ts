import type { Settings } from "../settings.ts";

export function toV3(stored: Settings): Settings {
  const { "save.intervalSeconds": seconds, recent, "proxy.host": host, "proxy.port": port, ...next } = stored;
  if (seconds === 0) next["save.auto"] = false;
  else if (seconds !== undefined) next["save.delayMs"] = Number(seconds) * 1000;
  if (recent !== undefined) next["files.recent"] = [...new Set(String(recent).split(";").filter(Boolean))].slice(0, 5);
  if (host) next["net.proxy"] = `${host}:${port ?? 3128}`;
  if (next["ui.theme"] === "light") next["ui.theme"] = "paper";
  if (next["ui.theme"] === "dark") next["ui.theme"] = "slate";
  return { ...next, schema: 3 };
}
