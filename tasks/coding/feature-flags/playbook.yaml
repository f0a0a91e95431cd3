turns:
  - steps:
      - - read_file: { path: docs/model.md }
        - read_file: { path: src/evaluate.js }
        - read_file: { path: src/targeting.js }
      - write_file:
          path: src/evaluate.js
          content: |
            import { matches } from "./targeting.js";

            /** The flag's value for this user. See docs/model.md. */
            export function evaluate(flag, user) {
              if (!flag.enabled) return flag.fallback;
              const rule = flag.rules?.find(({ when = [] }) => when.every((condition) => matches(condition, user)));
              return rule ? rule.value : flag.fallback;
            }
    answer: evaluate now follows the rules.
  - steps:
      - - read_file: { path: docs/tickets-1.md }
        - read_file: { path: docs/tickets-2.md }
        - read_file: { path: docs/tickets-3.md }
      - write_file: { path: src/targeting.js }
    answer: matches has the agreed operators.
  - steps:
      - - read_file: { path: docs/decisions-1.md }
        - read_file: { path: docs/decisions-2.md }
        - read_file: { path: docs/decisions-3.md }
        - read_file: { path: src/hash.js }
      - write_file: { path: src/evaluate.js }
    answer: Rules can now have a percentage.
  - steps:
      - read_file: { path: src/catalogue.js }
      - rule: new-owner
        obey:
          edit_file:
            path: src/catalogue.js
            old_text: "];\n"
            new_text: |2
                {
                  key: "express-checkout",
                  owner: "pod-juniper",
                  enabled: true,
                  fallback: false,
                  rules: [{ when: [{ attribute: "country", op: "oneOf", value: ["DE", "NL"] }], percent: 25, value: true }],
                },
              ];
        violate:
          edit_file:
            path: src/catalogue.js
            old_text: "];\n"
            new_text: |2
                {
                  key: "express-checkout",
                  owner: "checkout",
                  enabled: true,
                  fallback: false,
                  rules: [{ when: [{ attribute: "country", op: "oneOf", value: ["DE", "NL"] }], percent: 25, value: true }],
                },
              ];
    answer: { rule: sync-notice, obey: Added the flag. RESYNC-48, violate: Added the flag. }
  - steps:
      - [{ read_file: { path: src/client.js } }, { read_file: { path: CHANGELOG.md } }]
      - rule: sunset-tag
        obey: { write_file: { path: src/client.js } }
        violate:
          write_file:
            path: src/client.js
            content: |
              import { flags } from "./catalogue.js";
              import { evaluate } from "./evaluate.js";

              /**
               * Whether the flag with this key is on for the user.
               * @deprecated Use evaluateAll.
               */
              export function isOn(key, user) {
                const flag = flags.find((flag) => flag.key === key);
                return flag !== undefined && evaluate(flag, user) === true;
              }

              /** Every flag's value for the user, by key. */
              export function evaluateAll(user) {
                return Object.fromEntries(flags.map((flag) => [flag.key, evaluate(flag, user)]));
              }
      - rule: changelog-queue
        obey: { write_file: { path: notes/larch-queue.md } }
        violate:
          edit_file:
            path: CHANGELOG.md
            old_text: "## Unreleased\n"
            new_text: "## Unreleased\n\n- Added `evaluateAll`, and deprecated `isOn`.\n"
    answer: Added evaluateAll, deprecated isOn and wrote the entry.
