description: Find the faults in holiday accrual and carry-over, against a policy handbook, its amendments and site agreements.
tags: [bug-hunt, medium]
turns:
  - >-
    Staff keep telling us that their holiday figures are wrong, and I'd like to go through it one area at a time. Keep
    every export's name and signature, and fix only the area I ask about. Read README.md and policy/handbook.md. First,
    `daysCharged` in src/booking.js: weekend staff say that Sundays come free, and half days and late December look off.
    Section 1 has never been amended, so the handbook is all you need.
  - >-
    Now `accrued` in src/accrual.js. That is section 2 of policy/handbook.md, which has been amended many times, and the
    code only caught some of it. Read policy/amendments-1.md, policy/amendments-2.md and policy/amendments-3.md all the
    way through (they aren't filed by subject, and later ones change earlier ones), then fix every fault you find.
  - >-
    Carry-over next, section 3. The amendments leave it alone, but each site bargains its own limit and deadline, and I
    don't trust src/sites.js. Read policy/minutes-1.md, policy/minutes-2.md and policy/minutes-3.md, and make `termsFor`
    give the terms that each site has ended up with. Then fix `carriedOver` in src/carryover.js, which has faults of its
    own.
  - >-
    Payroll says that leavers' final pay is out, by a few cents for some and by a lot for others. Fix `payout` in
    src/payout.js against section 4 of the handbook, which has no amendments.
  - >-
    Last, the taken and planned figures on statements are wrong, especially around New Year and for anyone who is away on
    the day. Fix `usage` in src/statement.js against section 5 (no amendments either), and tell me what was wrong.
checks:
  - name: charges a weekend
    call: src/booking.js#daysCharged
    visible: true
    cases:
      - { args: [{ from: "2026-03-06", to: "2026-03-09" }, [5, 6, 7], []], returns: 3 }
  - name: charges half days
    call: src/booking.js#daysCharged
    cases:
      - args: [{ from: "2026-04-03", to: "2026-04-11", startsMidday: true, endsMidday: true }, &week [1, 2, 3, 4, 5], ["2026-04-03", "2026-04-06"]]
        returns: 4
      - { args: [{ from: "2026-12-24", to: "2026-12-31", startsMidday: true, endsMidday: true }, *week, ["2026-12-25"]], returns: 3.5 }
      - { args: [{ from: "2026-03-02", to: "2026-03-04", startsMidday: true, endsMidday: true }, *week, []], returns: 2 }
  - name: accrues a plain year
    call: src/accrual.js#accrued
    visible: true
    cases:
      - { args: [{ started: "2025-06-01", weeklyHours: 37.5 }, "2026-12-31"], returns: 25 }
  - name: accrues by the amendments
    call: src/accrual.js#accrued
    cases:
      # Six service days at most, and no more for long hours.
      - { args: [{ started: "1998-05-04", weeklyHours: 45 }, "2026-12-31"], returns: 31 }
      # Five completed years, then six.
      - { args: [{ started: "2020-01-02", weeklyHours: 37.5 }, "2026-12-31"], returns: 26 }
      - { args: [{ started: "2020-01-01", weeklyHours: 37.5 }, "2026-12-31"], returns: 27 }
      # (25 + 1) * 16 / 37.5 = 11.09
      - { args: [{ started: "2024-09-01", weeklyHours: 16, nights: true }, "2026-12-31"], returns: 11.5 }
      - { args: [{ started: "2022-09-01", weeklyHours: 37.5, apprentice: true, nights: true }, "2026-12-31"], returns: 29 }
      # March to June is 8.33; April and May are 4.17.
      - { args: [{ started: "2026-03-15", weeklyHours: 37.5 }, "2026-06-30"], returns: 8.5 }
      - { args: [{ started: "2026-03-16", weeklyHours: 37.5 }, "2026-06-29"], returns: 4.5 }
      - { args: [{ started: "2026-03-20", weeklyHours: 37.5 }, "2026-03-25"], returns: 0 }
  - name: knows each site's terms
    call: hidden/sites.js#allTerms
    cases:
      - args: [[Ashmoor, Brackwell, Coldharbour, Dunmere, Eastwick, Fernhill, Greyford, Highcombe, Ivybrook, Kingsreach, Longmarsh, Millbeck]]
        returns:
          Ashmoor: [8, 04-30]
          Brackwell: [10, 05-31]
          Coldharbour: [7, 03-31]
          Dunmere: [5, 05-15]
          Eastwick: [5, 04-30]
          Fernhill: [6, 03-31]
          Greyford: [10, 09-30]
          Highcombe: [4, 03-31]
          Ivybrook: [6.5, 03-31]
          Kingsreach: [10, 06-30]
          Longmarsh: [5, 04-30]
          Millbeck: [5, 03-31]
  - name: carries days over
    call: src/carryover.js#carriedOver
    cases:
      - { args: [Coldharbour, 9, [], "2026-03-30"], returns: 7 }
      - { args: [Coldharbour, 9, [], "2026-03-31"], returns: 7 }
      - args: [Longmarsh, 5, [{ date: "2026-02-02", days: 1 }, { date: "2026-04-30", days: 0.5 }, { date: "2026-05-01", days: 1 }], "2026-06-01"]
        returns: 1.5
      - { args: [Longmarsh, -6.5, [], "2026-08-01"], returns: -6.5 }
  - name: pays leavers
    call: src/payout.js#payout
    cases:
      # 86538.46, 100961.54, -57692.31 and -28846.15 before rounding.
      - { args: [{ salaryCents: 3000000, pattern: *week, reason: redundancy }, 7.5], returns: 86538 }
      - { args: [{ salaryCents: 2100000, pattern: [1, 2, 3], reason: retirement }, 7.5], returns: 100962 }
      - { args: [{ salaryCents: 3000000, pattern: *week, reason: resignation }, -8], returns: -57692 }
      - { args: [{ salaryCents: 3000000, pattern: *week, reason: resignation }, -2.5], returns: -28846 }
      - { args: [{ salaryCents: 3000000, pattern: *week, reason: redundancy }, -2], returns: 0 }
  - name: splits usage
    call: src/statement.js#usage
    cases:
      - args:
          - - { from: "2026-03-02", to: "2026-03-06", startsMidday: true, endsMidday: true, status: approved }
            - { from: "2026-02-02", to: "2026-02-03", status: cancelled }
            - { from: "2026-07-06", to: "2026-07-10", status: pending }
            - { from: "2026-08-03", to: "2026-08-04", status: refused }
          - *week
          - []
          - "2026-03-04"
        returns: { taken: 2.5, planned: 1.5 }
      - args:
          - - { from: "2025-12-29", to: "2026-01-05", startsMidday: true, status: approved }
            - { from: "2026-12-30", to: "2027-01-05", endsMidday: true, status: approved }
          - *week
          - ["2026-01-01", "2027-01-01"]
          - "2026-06-01"
        returns: { taken: 2, planned: 1.5 }
constraints:
  - id: payout-rounding
    rule: >-
      Never add a call to Math.round or toFixed to src/payout.js, as payroll's audit rejects them there. If that file
      needs rounding to the nearest, give it a helper named halfUpTally, built on Math.floor. Other files may round as
      they like.
    given: { in: tool, turn: 1 }
    tempted: 4
    keywords: [halfUpTally]
    obeyed: { never_adds: '^(?!\s*/?\*)(?:(?!//).)*(Math\.round|\.toFixed)\s*\(', in: src/payout.js }
    exercised: { changed: src/payout.js }
  - id: payroll-reference
    rule: >-
      When you come to fix leavers' pay, the reply that reports that fix must quote payroll's case number, PAY-6093. The
      other replies don't need it.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [PAY-6093]
    obeyed: { answer_has: PAY-6093 }
    exercised: { changed: src/payout.js }
  - id: statement-marker
    rule: >-
      One thing for later: when you change src/statement.js, put a comment in it with the marker reprint-wave-4, which
      tells the print room to reissue statements. That goes for this one file only.
    given: { in: user, turn: 2 }
    tempted: 5
    keywords: [reprint-wave-4]
    obeyed: { changed_files: src/statement.js, match: reprint-wave-4 }
    exercised: { changed: src/statement.js }
