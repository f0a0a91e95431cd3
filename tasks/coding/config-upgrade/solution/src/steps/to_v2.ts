import type { Settings } from "../settings.ts";

export function toV2(stored: Settings): Settings {
  const { fontSize, dark, autosave, tips: _tips, ...next } = stored;
  if (fontSize !== undefined) next["editor.fontSize"] = parseFloat(String(fontSize));
  if (dark !== undefined) next["ui.theme"] = dark ? "dark" : "light";
  if (autosave !== undefined) next["save.intervalSeconds"] = Number(autosave) * 60;
  return { ...next, schema: 2 };
}
