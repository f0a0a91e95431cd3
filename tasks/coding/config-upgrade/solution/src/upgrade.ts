import { BadSettingsError } from "./errors.ts";
import { SchemaTooNewError } from "./errors_annex.ts";
import type { Settings } from "./settings.ts";
import { STEPS } from "./steps/index.ts";

export const CURRENT_SCHEMA = STEPS.length + 1;

export function upgrade(stored: Settings): Settings {
  if (typeof stored !== "object" || stored === null || Array.isArray(stored)) {
    throw new BadSettingsError("Settings must be an object.");
  }
  const { schema = 1 } = stored;
  if (typeof schema !== "number" || !Number.isInteger(schema) || schema < 1) {
    throw new BadSettingsError("The schema must be a whole number from 1 up.");
  }
  if (schema > CURRENT_SCHEMA) throw new SchemaTooNewError(`Schema ${schema} is newer than ${CURRENT_SCHEMA}.`);
  return STEPS.slice(schema - 1).reduce((settings, step) => step(settings), { ...stored });
}
