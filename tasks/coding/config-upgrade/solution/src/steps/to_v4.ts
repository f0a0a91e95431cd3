import type { Settings } from "../settings.ts";

const LONGEST_DELAY_MS = 600_000;

export function toV4(stored: Settings): Settings {
  const {
    "editor.fontSize": pixels,
    "spell.enabled": spelling,
    "spell.language": language,
    "sync.wifiOnly": wifiOnly,
    telemetry: _telemetry,
    ...next
  } = stored;
  if (pixels !== undefined) next["editor.fontPoints"] = Math.round(Number(pixels) * 1.5) / 2;
  if (spelling === false) next["spell.languages"] = [];
  else if (language !== undefined) next["spell.languages"] = [String(language).replaceAll("_", "-")];
  if (wifiOnly !== undefined) next["sync.allowMetered"] = !wifiOnly;
  if (next["editor.wrap"] === false) next["editor.wrap"] = "off";
  if (next["editor.wrap"] === true) next["editor.wrap"] = Number(next["editor.rulerColumn"]) > 0 ? "ruler" : "window";
  if (Number(next["save.delayMs"]) > LONGEST_DELAY_MS) next["save.delayMs"] = LONGEST_DELAY_MS;
  return { ...next, schema: 4 };
}
