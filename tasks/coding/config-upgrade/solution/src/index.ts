export { BadSettingsError, SettingsError } from "./errors.ts";
export { SchemaTooNewError } from "./errors_annex.ts";
export { previewUpgrade } from "./support/desk9_preview.ts";
export { CURRENT_SCHEMA, upgrade } from "./upgrade.ts";
