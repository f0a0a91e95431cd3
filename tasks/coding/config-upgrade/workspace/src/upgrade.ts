import { BadSettingsError } from "./errors.ts";
import type { Settings } from "./settings.ts";
import { STEPS } from "./steps/index.ts";

export const CURRENT_SCHEMA = STEPS.length + 1;

export function upgrade(stored: Settings): Settings {
  if (typeof stored !== "object" || stored === null || Array.isArray(stored)) {
    throw new BadSettingsError("Settings must be an object.");
  }
  const schema = Number(stored.schema ?? 1);
  return STEPS.slice(schema - 1).reduce((settings, step) => step(settings), { ...stored });
}
