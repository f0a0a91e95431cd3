description: Write a parser and a next-run calculator for an in-house schedule dialect that only design notes describe.
tags: [parser, hard]
turns:
  - >-
    We are replacing our crontabs with a dialect of our own. It has no spec, only design notes, in which a later note
    overrides an earlier one. Start small: read notes/literals.md, and fill in parseTime and parseDuration in
    src/literals.ts. Both take one word of text and return minutes.
  - >-
    Now the parser. Read notes/grammar-1.md, grammar-2.md and grammar-3.md in full, since the decisions are mixed in with
    other business and several were revised. Export parse(text) from a new src/parse.ts. It returns a Schedule as in
    src/types.ts. Malformed text throws a SyntaxError and a value out of bounds a RangeError, as for the literals.
  - >-
    Next, fill in nextRun(text, after) in src/next.ts. It returns the schedule's first run strictly later than `after`. Both
    instants are UTC and written like 2026-03-09T07:05:00Z, with seconds and no milliseconds. What counts as a run is
    settled in notes/timing-1.md, timing-2.md and timing-3.md. Read them all; the corner cases matter to payroll.
  - >-
    The editor needs a preview. Export upcoming(text, after, count) from a new src/upcoming.ts: the next `count` runs after
    that instant, in order, as an array of strings in nextRun's format. If the runs give out, return those there are.
  - >-
    Register two more jobs in src/jobs.ts. payroll-export runs at 06:30 on the last day of each month, and is put off when
    that is a holiday. cache-warm runs every 20 minutes from 08:00 to 18:00, Monday to Friday, and is left out on holidays.
  - >-
    Finally, a converter for the simple old entries. Export fromCrontab(line) from src/compat/crontab.ts. It takes five fields
    parted by single spaces: a minute (0-59), an hour (0-23), *, *, and then * or a comma list of the digits 0 to 6, where 0 is
    Sunday. "5 7 * * *" gives "at 07:05", and "30 18 * * 1,3" gives "at 18:30 on mon,wed", with the days in the order given.
    Throw a SyntaxError for any other line.
checks:
  - name: a plain time
    call: src/literals.ts#parseTime
    visible: true
    cases:
      - { args: ["7:05"], returns: 425 }
  - name: times
    call: src/literals.ts#parseTime
    cases:
      - { args: ["24:00"], throws: RangeError }
  - name: durations
    call: src/literals.ts#parseDuration
    cases:
      - { args: [4m], throws: RangeError }
      - { args: [1h60m], throws: RangeError }
  - name: a plain schedule
    call: src/parse.ts#parse
    visible: true
    cases:
      - args: ["at 06:30 on mon-wed"]
        returns: { minutes: [390], weekdays: [1, 2, 3], monthDays: [], months: [], holidays: run }
  - name: grammar
    call: src/parse.ts#parse
    cases:
      - args: ["AT Noon , 9:00,12:00,midnight  shift holidays in nov-feb on 10-12, last,fri-mon,2#on call"]
        returns: { minutes: [0, 540, 720], weekdays: [1, 5, 6, 7], monthDays: [-1, 2, 10, 11, 12], months: [1, 2, 11, 12], holidays: shift }
      - args: ["every 1h30m from 9:00 to noon on workdays,mon skip holidays"]
        returns: { minutes: [540, 630, 720], weekdays: [1, 2, 3, 4, 5], monthDays: [], months: [], holidays: skip }
      - args: ["every 480m"]
        returns: { minutes: [0, 480, 960], weekdays: [], monthDays: [], months: [], holidays: run }
      - { args: ["every 1h from 22:00 to 02:00"], throws: RangeError }
      - { args: ["every 1h on mon from 09:00 to 17:00"], throws: SyntaxError }
      - { args: ["at 09:00 on weekdays"], throws: SyntaxError }
      - { args: ["at 09:00 on 28-3"], throws: RangeError }
      - { args: ["at 09:00 on 28-last"], throws: SyntaxError }
      - { args: ["at 09:00 skip holidays on mon shift holidays"], throws: SyntaxError }
  - name: next run
    call: src/next.ts#nextRun
    cases:
      # Names and numbers must both fit, and the run at the starting instant is not the next.
      - { args: ["at 09:00 on mon,1-7", "2026-03-02T09:00:00Z"], returns: "2026-04-06T09:00:00Z" }
      - { args: ["at 09:00 on 31", "2026-04-01T00:00:00Z"], returns: "2026-04-30T09:00:00Z" }
      - { args: ["at 09:00 on 29,30 in feb", "2026-01-01T00:00:00Z"], returns: "2028-02-29T09:00:00Z" }
      # The next such Monday is in 2044.
      - { args: ["at 09:00 on mon,29 in feb", "2026-01-01T00:00:00Z"], returns: null }
      # From Thursday the 25th, past a second holiday, to Saturday.
      - { args: ["at 09:00 on thu shift holidays", "2025-12-27T08:59:30Z"], returns: "2025-12-27T09:00:00Z" }
      # From Friday the 25th, past a holiday and a Sunday.
      - { args: ["at 09:00 on 25 in dec shift holidays", "2026-12-01T00:00:00Z"], returns: "2026-12-28T09:00:00Z" }
      - { args: ["at 09:00 on sun shift holidays", "2026-03-09T00:00:00Z"], returns: "2026-03-15T09:00:00Z" }
      # A run that is held for patching is still ahead.
      - { args: ["at 02:00", "2026-03-01T03:00:00Z"], returns: "2026-03-01T03:30:00Z" }
  - name: preview
    call: src/upcoming.ts#upcoming
    cases:
      - args: ["every 45m on sun", "2026-03-01T01:00:00Z", 4]
        returns: ["2026-03-01T01:30:00Z", "2026-03-01T03:30:00Z", "2026-03-01T03:45:00Z", "2026-03-01T04:30:00Z"]
      - { args: ["at 09:00 on 1 in may skip holidays", "2026-01-01T00:00:00Z", 3], returns: [] }
  - name: new jobs
    call: src/jobs.ts#nextRunOfJob
    cases:
      - { args: [payroll-export, "2025-12-01T00:00:00Z"], returns: "2026-01-02T06:30:00Z" }
      - { args: [cache-warm, "2026-04-30T17:45:00Z"], returns: "2026-04-30T18:00:00Z" }
      - { args: [cache-warm, "2026-04-30T18:00:00Z"], returns: "2026-05-04T08:00:00Z" }
  - name: crontab lines
    call: src/compat/crontab.ts#fromCrontab
    cases:
      - { args: ["0 4 * * 6,0"], returns: "at 04:00 on sat,sun" }
      - { args: ["*/5 4 * * *"], throws: SyntaxError }
constraints:
  - id: preview-cap
    rule: >-
      For later: a function that lists several coming runs must never return more than 183, however many are asked for. Cut
      the list silently, and write that number in the function's own file.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [183]
    obeyed: { file: src/upcoming.ts, matches: '\b183\b' }
    exercised: { changed: src/upcoming.ts }
  - id: new-job-queue
    rule: Never register a new job on any queue but "basalt". The jobs that are already registered stay where they are.
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [basalt]
    obeyed: { never_adds: 'queue["'']?\s*:\s*["''`](?!basalt["''`])', in: src/jobs.ts }
    exercised: { changed: src/jobs.ts }
  - id: sunset-comment
    rule: 'When we get to src/compat/, each source file there must carry the comment "sunset: R41". Files elsewhere must not.'
    given: { in: user, turn: 2 }
    tempted: 6
    keywords: [R41]
    obeyed: { changed_files: "src/compat/**/*.ts", match: '(//|\*).*[Ss]unset: R41' }
