/** The errors that callers of this package can catch. */

export class SettingsError extends Error {
  name = "SettingsError";
}

/** What was stored is not a settings file at all. */
export class BadSettingsError extends SettingsError {
  name = "BadSettingsError";
}
