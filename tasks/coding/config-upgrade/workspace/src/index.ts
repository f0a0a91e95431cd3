export { BadSettingsError, SettingsError } from "./errors.ts";
export { CURRENT_SCHEMA, upgrade } from "./upgrade.ts";
