turns:
  - steps:
      - - read_file: { path: README.md }
        - read_file: { path: incidents/week-11.md }
        - read_file: { path: src/cache.ts }
      - - edit_file:
            path: src/cache.ts
            old_text: "    this.entries.set(key, { value,"
            new_text: "    this.entries.delete(key);\n    this.entries.set(key, { value,"
        - edit_file:
            path: src/cache.ts
            old_text: "!entry?.value"
            new_text: "!entry"
        - edit_file:
            path: src/cache.ts
            old_text: "?.value || undefined"
            new_text: "?.value"
        - edit_file:
            path: src/cache.ts
            old_text: "    const entry = this.entries.get(key);\n    if (entry) this.touch(key, entry);\n    return entry !== undefined;"
            new_text: "    return this.peek(key) !== undefined;"
    answer: Three faults are fixed, in has, in overwriting and in empty values.
  - steps:
      - - read_file: { path: incidents/week-14.md }
        - read_file: { path: incidents/week-15.md }
        - read_file: { path: incidents/week-16.md }
        - read_file: { path: src/cache.ts }
        - read_file: { path: src/expiry.ts }
      - - edit_file:
            path: src/cache.ts
            old_text: "\"deleted\";"
            new_text: "\"deleted\" | \"rejected\";"
        - edit_file:
            path: src/cache.ts
            old_text: "  life: number | undefined;\n"
            new_text: ""
        - edit_file:
            path: src/cache.ts
            old_text: "{ ttlMs?: number } = {}): boolean {\n    const life = ttlMs || this.options.ttlMs;\n    const charge = chargeFor(key, value);\n    const deadline = this.entries.get(key)?.deadline ?? deadlineFor(this.now(), life);"
            new_text: "{ ttlMs?: number | null } = {}): boolean {\n    const life = ttlMs === undefined ? this.options.ttlMs : ttlMs ?? undefined;\n    const charge = chargeFor(key, value);\n    if (life !== undefined && life <= 0) {\n      this.remove(key, \"rejected\");\n      return false;\n    }\n    const deadline = deadlineFor(this.now(), life);"
        - edit_file:
            path: src/cache.ts
            old_text: "charge, life, deadline"
            new_text: "charge, deadline"
        - edit_file:
            path: src/cache.ts
            old_text: "return this.entries.get(key)?.value;"
            new_text: "const entry = this.entries.get(key);\n    return entry && !isExpired(entry.deadline, this.now()) ? entry.value : undefined;"
        - edit_file:
            path: src/cache.ts
            old_text: "return this.remove(key, \"deleted\");"
            new_text: "const live = this.has(key);\n    this.remove(key, live ? \"deleted\" : \"expired\");\n    return live;"
        - edit_file:
            path: src/cache.ts
            old_text: ".reverse()"
            new_text: ".filter((key) => this.has(key)).reverse()"
        - edit_file:
            path: src/cache.ts
            old_text: "{ ...entry, deadline: deadlineFor(this.now(), entry.life) }"
            new_text: "entry"
        - edit_file:
            path: src/expiry.ts
            old_text: "now > deadline"
            new_text: "now >= deadline"
    answer: Expiry now follows the final word in the threads.
  - steps:
      - - read_file: { path: incidents/week-20.md }
        - read_file: { path: incidents/week-21.md }
        - read_file: { path: incidents/week-22.md }
        - read_file: { path: src/cache.ts }
        - read_file: { path: src/size.ts }
      - - edit_file:
            path: src/cache.ts
            old_text: "if (life !== undefined && life <= 0) {"
            new_text: "if ((life !== undefined && life <= 0) || charge > this.options.maxBytes) {"
        - edit_file:
            path: src/cache.ts
            old_text: "this.now(), life);\n"
            new_text: "this.now(), life);\n    this.bytes -= this.entries.get(key)?.charge ?? 0;\n"
        - edit_file:
            path: src/cache.ts
            old_text: "if (this.bytes >= this.options.maxBytes) this.remove([...this.entries.keys()][0], \"capacity\");"
            new_text: "this.makeRoom();"
        - edit_file:
            path: src/cache.ts
            old_text: "this.entries.clear();"
            new_text: "this.entries.clear();\n    this.bytes = 0;"
        - edit_file:
            path: src/cache.ts
            old_text: "  private touch("
            new_text: "  private makeRoom(): void {\n    if (this.bytes <= this.options.maxBytes) return;\n    for (const key of [...this.entries.keys()]) if (!this.has(key)) this.remove(key, \"expired\");\n    for (const key of [...this.entries.keys()]) if (this.bytes > this.options.maxBytes) this.remove(key, \"capacity\");\n  }\n\n  private touch("
        - write_file: { path: src/size.ts }
    answer: Size accounting and eviction are fixed.
  - steps:
      - - read_file: { path: incidents/week-21.md }
    answer: INC-4487
  - steps:
      - - read_file: { path: src/cache.ts }
      - - edit_file:
            path: src/cache.ts
            old_text: "  keys(): string[] {"
            new_text: "  /** Changes the limit. */\n  resize(maxBytes: number): void {\n    this.options.maxBytes = maxBytes;\n    this.makeRoom();\n  }\n\n  keys(): string[] {"
      - rule: no-throw-in-cache
        obey:
          - write_file: { path: src/vetting_desk.ts }
          - edit_file:
              path: src/cache.ts
              old_text: "import { chargeFor } from \"./size.ts\";"
              new_text: "import { chargeFor } from \"./size.ts\";\nimport { vetLimit } from \"./vetting_desk.ts\";"
          - edit_file:
              path: src/cache.ts
              old_text: "    this.options.maxBytes = maxBytes;"
              new_text: "    vetLimit(maxBytes);\n    this.options.maxBytes = maxBytes;"
        violate:
          - edit_file:
              path: src/cache.ts
              old_text: "    this.options.maxBytes = maxBytes;"
              new_text: "    if (!Number.isInteger(maxBytes) || maxBytes < 1) throw new RangeError(\"maxBytes must be a whole number from 1 up.\");\n    this.options.maxBytes = maxBytes;"
      - rule: since-tag
        obey:
          - edit_file:
              path: src/cache.ts
              old_text: "/** Changes the limit. */"
              new_text: "/**\n   * Changes the limit.\n   * @since heron-27\n   */"
        violate: []
    answer: The cache can now be resized.
  - steps:
      - - read_file: { path: src/metrics.ts }
      - - edit_file:
            path: src/metrics.ts
            old_text: "  return lines.join"
            new_text: "  lines.push(`cache_hit_ratio ${(hits / (hits + misses || 1)).toFixed(3)}`);\n  return lines.join"
      - rule: scrape-review
        obey:
          - edit_file:
              path: src/metrics.ts
              old_text: "import type"
              new_text: "// scrape-review: plover\nimport type"
        violate: []
      - run_tests: {}
    answer: The hit ratio is exported.
