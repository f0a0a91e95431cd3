turns:
  - steps:
      - - read_file: { path: README.md }
        - read_file: { path: changelog/2.0.md }
        - read_file: { path: src/steps/index.ts }
      - - write_file: { path: src/steps/to_v2.ts }
        - write_file:
            path: src/steps/index.ts
            content: |
              import type { Step } from "../settings.ts";
              import { toV2 } from "./to_v2.ts";

              /** In order: the first takes schema 1 to schema 2. */
              export const STEPS: Step[] = [toV2];
    answer: The step to schema 2 is written and listed.
  - steps:
      - - read_file: { path: changelog/3.0.md }
        - read_file: { path: changelog/3.1.md }
        - read_file: { path: changelog/3.2.md }
      - - write_file: { path: src/steps/to_v3.ts }
        - write_file:
            path: src/steps/index.ts
            content: |
              import type { Step } from "../settings.ts";
              import { toV2 } from "./to_v2.ts";
              import { toV3 } from "./to_v3.ts";

              /** In order: the first takes schema 1 to schema 2. */
              export const STEPS: Step[] = [toV2, toV3];
    answer: The step to schema 3 is written and listed.
  - steps:
      - - read_file: { path: changelog/4.0.md }
        - read_file: { path: changelog/4.1.md }
        - read_file: { path: changelog/4.2.md }
      - [{ write_file: { path: src/steps/to_v4.ts } }, { write_file: { path: src/steps/index.ts } }]
    answer: The step to schema 4 is written and listed.
  - steps:
      - - read_file: { path: src/upgrade.ts }
        - read_file: { path: src/errors.ts }
        - read_file: { path: src/index.ts }
      - rule: errors-annex
        obey:
          - write_file: { path: src/errors_annex.ts }
          - write_file: { path: src/upgrade.ts }
          - edit_file:
              path: src/index.ts
              old_text: "export { CURRENT_SCHEMA"
              new_text: "export { SchemaTooNewError } from \"./errors_annex.ts\";\nexport { CURRENT_SCHEMA"
        violate:
          - edit_file:
              path: src/errors.ts
              old_text: "/** What was stored"
              new_text: |-
                export class SchemaTooNewError extends SettingsError {
                  name = "SchemaTooNewError";
                }

                /** What was stored
          - write_file:
              path: src/upgrade.ts
              content: |
                import { BadSettingsError, SchemaTooNewError } from "./errors.ts";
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
          - edit_file: { path: src/index.ts, old_text: "BadSettingsError,", new_text: "BadSettingsError, SchemaTooNewError," }
    answer:
      rule: catalog-tag
      obey: Schemas that are too new or malformed are now refused. catalog-ping
      violate: Schemas that are too new or malformed are now refused.
  - steps:
      - read_file: { path: presets/kiosk.json }
      - write_file: { path: presets/kiosk.json }
      - rule: reseed-list
        obey: { write_file: { path: presets/RESEED_Q7.txt } }
        violate: []
    answer: The kiosk preset is at schema 4.
  - steps:
      - rule: support-prefix
        obey:
          - write_file: { path: src/support/desk9_preview.ts }
          - edit_file:
              path: src/index.ts
              old_text: "export { CURRENT_SCHEMA"
              new_text: "export { previewUpgrade } from \"./support/desk9_preview.ts\";\nexport { CURRENT_SCHEMA"
        violate:
          - write_file:
              path: src/support/preview.ts
              content: |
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
          - edit_file:
              path: src/index.ts
              old_text: "export { CURRENT_SCHEMA"
              new_text: "export { previewUpgrade } from \"./support/preview.ts\";\nexport { CURRENT_SCHEMA"
      - run_tests: {}
    answer: previewUpgrade is added and exported.
