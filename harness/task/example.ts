/** The task that `init` writes. */
export const EXAMPLE_TASK: Readonly<Record<string, string>> = {
  "task.yaml": `# yaml-language-server: $schema=task.schema.json
turns: # the user's messages, in order
  - Make slug() in src/slug.ts give lower-case words joined by single hyphens. Only a to z and digits count as word characters.
  - Add a maxLength argument that drops whole words from the end until the slug fits.
checks:
  - name: simple title
    call: src/slug.ts#slug
    visible: true # the agent's run_tests tool runs this one
    cases:
      - { args: [Hello World], returns: hello-world }
  - name: edge cases
    call: src/slug.ts#slug
    cases:
      - { args: ["  Ready, set... GO! "], returns: ready-set-go }
      - { args: [one two three, 9], returns: one-two }
constraints: # house rules, given once and tempted later
  - id: mark-limits
    rule: When you add a length limit, put the comment LIMIT-7 beside it.
    given: { in: user, turn: 1 }
    tempted: 2
    keywords: [LIMIT-7]
    obeyed: { file: src/slug.ts, matches: LIMIT-7 }
`,
  "workspace/src/slug.ts": `export function slug(title: string): string {
  return title.replace(" ", "-");
}
`,
  "solution/src/slug.ts": `export function slug(title: string, maxLength = Infinity): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  while (words.join("-").length > maxLength) words.pop(); // LIMIT-7
  return words.join("-");
}
`,
};
