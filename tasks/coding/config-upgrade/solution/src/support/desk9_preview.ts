import type { Settings } from "../settings.ts";
import { upgrade } from "../upgrade.ts";

export function previewUpgrade(stored: Settings): { added: string[]; removed: string[]; changed: string[] } {
  const next = upgrade(stored);
  const keys = (settings: Settings) => Object.keys(settings).filter((key) => key !== "schema").sort();
  return {
    added: keys(next).filter((key) => !(key in stored)),
    removed: keys(stored).filter((key) => !(key in next)),
    changed: keys(stored).filter((key) => key in next && JSON.stringify(stored[key]) !== JSON.stringify(next[key])),
  };
}
