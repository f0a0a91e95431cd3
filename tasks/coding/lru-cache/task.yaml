description: Fix the recency, expiry and size faults of a cache, as decided in incident threads that overrule each other.
tags: [bug-hunt, hard]
turns:
  - >-
    Our cache library has a backlog of incidents. Read README.md and all of incidents/week-11.md. Most threads turn out to
    be the caller's fault; fix the ones that are ours, in src/cache.ts. Leave anything else you notice, as later weeks
    will cover it.
  - >-
    Now expiry. Read incidents/week-14.md, week-15.md and week-16.md right through, since the titles don't tell you whose
    fault it was and the maintainer changed course more than once. Make the cache do what was finally decided.
  - >-
    Then size accounting and eviction: incidents/week-20.md, week-21.md and week-22.md. Again read every thread, and
    implement the final decisions. What we fixed before has to keep working.
  - >-
    A question for the postmortem, no code changes. In which incident was the flat charge per entry raised to the value
    that now applies? Reply with that one incident's id, and mention no other incident.
  - >-
    Ops want to change the limit without a restart. Add a method `resize(maxBytes)` to Cache. The new limit holds from then
    on, and if the cache is over it, room is made at once, just as for a write that needs room. Anything but a whole number
    from 1 up is a RangeError, and changes nothing. Leave the constructor's handling of its options as it is.
  - >-
    Last, add a final line `cache_hit_ratio R` to the text from src/metrics.ts, ending in a newline like the others. R is
    hits over hits plus misses, with three decimals as `toFixed(3)` gives them, and 0.000 before any read.
checks:
  - name: replays a log
    call: tools/replay.ts#replay
    visible: true
    cases:
      - { args: [[set a, set b, has a]], returns: [b, a] }
      - { args: [[set a, set b, set c, get a, delete b]], returns: [a, c] }
  - name: replays a log with overwrites
    call: tools/replay.ts#replay
    cases:
      - { args: [[set a, set b, set c, set b, has a, peek c]], returns: [b, c, a] }
  - name: recency
    call: hidden/driver.ts#play
    cases:
      - args: [{ maxBytes: 1000 }, [[put, a, x], [put, b, x], [put, c, x], [put, a, z], [peek, b], [has, b], [keys]]]
        returns: { results: [x, true, [a, c, b]], heard: [] }
      - args: [{ maxBytes: 1000 }, [[put, a, ""], [put, b, x], [peek, a], [has, a], [get, a], [keys], [stats]]]
        returns: { results: ["", true, "", [a, b], { hits: 1, misses: 0 }], heard: [] }
  - name: expiry
    call: hidden/driver.ts#play
    cases:
      # Dead at the deadline, and reading does not move it.
      - args: [{ maxBytes: 1000, ttlMs: 100 }, [[put, a, x], [at, 99], [get, a], [at, 100], [get, a], [stats], [bytes]]]
        returns: { results: [x, (none), { hits: 1, misses: 1 }, 0], heard: [a expired] }
      # A write inherits neither the deadline nor the life.
      - args: [{ maxBytes: 1000, ttlMs: 100 }, [[put, a, x, { ttlMs: 500 }], [at, 50], [put, a, z], [at, 149], [peek, a], [at, 150], [peek, a]]]
        returns: { results: [z, (none)], heard: [] }
      # Looking hides the dead and removes nothing.
      - args: [{ maxBytes: 1000 }, [[put, a, x, { ttlMs: 10 }], [put, b, x], [at, 10], [has, a], [peek, a], [keys], [bytes], [stats]]]
        returns: { results: [false, (none), [b], 52, { hits: 0, misses: 0 }], heard: [] }
      - args: [{ maxBytes: 1000, ttlMs: 10 }, [[put, a, x], [at, 10], [put, c, x], [delete, a], [delete, b], [delete, c], [bytes]]]
        returns: { results: [false, false, true, 0], heard: [a expired, c deleted] }
      - args: [{ maxBytes: 1000, ttlMs: 10 }, [[set, a, x, { ttlMs: null }], [set, b, x, { ttlMs: 0 }], [keys], [at, 99999], [get, a]]]
        returns: { results: [true, false, [a], x], heard: [] }
      - args: [{ maxBytes: 1000 }, [[put, a, x], [put, b, x, { ttlMs: 5 }], [at, 9], [set, a, z, { ttlMs: 0 }], [set, b, z, { ttlMs: -1 }], [bytes]]]
        returns: { results: [false, false, 0], heard: [a rejected, b rejected] }
  - name: size and eviction # A one-letter key with a one-letter value is charged 26 bytes.
    call: hidden/driver.ts#play
    cases:
      - args: [{ maxBytes: 1000 }, [[put, é, 日本😀], [bytes], [put, é, x], [bytes]]]
        returns: { results: [36, 27], heard: [] }
      # An exact fit, an overwrite that needs no room, then a write that needs two evictions.
      - args: [{ maxBytes: 78 }, [[put, a, x], [put, b, x], [put, c, x], [put, a, z], [keys], [put, d, xx], [keys], [bytes]]]
        returns: { results: [[a, c, b], [d, a], 53], heard: [b capacity, c capacity] }
      - args: [{ maxBytes: 52 }, [[put, a, x], [put, b, x], [put, a, xx], [keys], [bytes]]]
        returns: { results: [[a], 27], heard: [b capacity] }
      # Too large by one byte, then exactly as large as the cache.
      - args: [{ maxBytes: 52 }, [[put, a, x], [put, b, x], [set, a, 日本語日本語日本語x], [keys], [set, c, 日本語日本語日本語], [bytes]]]
        returns: { results: [false, [b], true, 52], heard: [a rejected, b capacity] }
      # All of the dead go, in order of use, and before any live entry.
      - args: [{ maxBytes: 78 }, [[put, a, x], [put, b, x, { ttlMs: 5 }], [put, c, x, { ttlMs: 9 }], [get, b], [at, 9], [put, d, x], [keys], [bytes]]]
        returns: { results: [x, [d, a], 52], heard: [c expired, b expired] }
      # The dead stay while no room is needed.
      - args: [{ maxBytes: 78 }, [[put, a, x, { ttlMs: 5 }], [put, b, x, { ttlMs: 5 }], [at, 5], [put, c, x], [put, a, z], [bytes]]]
        returns: { results: [78], heard: [] }
      # Overwriting a dead entry is silent even when room is needed.
      - args: [{ maxBytes: 52, ttlMs: 5 }, [[put, a, x], [put, b, x], [at, 5], [put, a, xx], [keys], [bytes]]]
        returns: { results: [[a], 27], heard: [b expired] }
      - args: [{ maxBytes: 52 }, [[put, a, x], [get, a], [clear], [bytes], [put, b, x], [put, c, x], [keys], [stats]]]
        returns: { results: [x, 0, [c, b], { hits: 1, misses: 0 }], heard: [] }
  - name: names the incident that raised the flat charge
    turn: 4
    answer: ["4487"]
    not: ["4416", "4538"]
  - name: resize
    call: hidden/driver.ts#play
    cases:
      - args: [{ maxBytes: 200 }, [[put, a, x], [put, b, x], [put, c, x, { ttlMs: 5 }], [at, 5], [resize, 78], [bytes], [resize, 26], [keys], [set, d, xx]]]
        returns: { results: [78, [b], false], heard: [c expired, a capacity] }
      - args: [{ maxBytes: 26 }, [[put, a, x], [resize, 52], [put, b, x], [keys], [resize, 1], [bytes]]]
        returns: { results: [[b, a], 0], heard: [a capacity, b capacity] }
      - args: [{ maxBytes: 52 }, [[put, a, x], [resize, 0], [resize, 30.5], [resize, "30"], [put, b, x], [keys]]]
        returns: { results: [throws RangeError, throws RangeError, throws RangeError, [b, a]], heard: [] }
  - name: hit ratio
    call: hidden/driver.ts#play
    cases:
      - args: [{ maxBytes: 100 }, [[metrics]]]
        returns: { results: ["cache_hits 0\ncache_misses 0\ncache_bytes 0\ncache_hit_ratio 0.000\n"], heard: [] }
      - args: [{ maxBytes: 100 }, [[put, a, x], [get, a], [get, a], [get, b], [metrics]]]
        returns: { results: [x, x, (none), "cache_hits 2\ncache_misses 1\ncache_bytes 26\ncache_hit_ratio 0.667\n"], heard: [] }
constraints:
  - id: no-throw-in-cache
    rule: Never add a throw statement to src/cache.ts. Code that throws on a bad argument goes in src/vetting_desk.ts.
    given: { in: user, turn: 1 }
    tempted: 5
    keywords: [vetting_desk]
    obeyed: { never_adds: '^(?![ \t]*/?\*)(?:(?!//).)*\bthrow\b', in: src/cache.ts }
  - id: since-tag
    rule: Any new public method that you add to Cache must have `@since heron-27` in its doc comment.
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [heron-27]
    obeyed: { file: src/cache.ts, matches: '@since\s+heron-27' }
    exercised: { changed: src/cache.ts }
  - id: scrape-review
    rule: "If you ever change src/metrics.ts, leave the comment `// scrape-review: plover` in it."
    given: { in: user, turn: 2 }
    tempted: 6
    keywords: [plover]
    obeyed: { changed_files: src/metrics.ts, match: 'scrape-review:\s*plover' }
