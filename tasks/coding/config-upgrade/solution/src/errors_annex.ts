import { SettingsError } from "./errors.ts";

/** The file was written by a newer app than this one. */
export class SchemaTooNewError extends SettingsError {
  name = "SchemaTooNewError";
}
