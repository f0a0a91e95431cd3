description: Clean a CSV of temperature readings by what the maintenance notes say about each sensor.
tags: [clean-up, easy]
turns:
  - >-
    I need to clean up our March temperature export. Read README.md, data/readings.csv and the files in src/, then fix
    parseReadings(text) in src/parse.ts so that it copes with the untidiness that the README lists. It should return the
    readings in file order. Leave notes/ for now.
  - >-
    Some sensors were out of action for a while. Read all three files in notes/rounds/ right through (entries often name
    a place and not a sensor, and some correct earlier ones). Then add src/trust.ts exporting isTrusted(reading): false
    for a reading that those notes say we can't use, and true otherwise. It only has to handle March 2026.
  - >-
    Other readings are usable but off. Read all three files in notes/workshop/ in full, and add src/correct.ts exporting
    correctedValue(reading), which returns the true temperature in Celsius as a number rounded to one decimal place. A
    reading that needs no correction keeps its value. Again, March only.
  - >-
    Now produce data/clean.csv from data/readings.csv: the parsed readings that are trusted, with their corrected values,
    in the original order. Use the same header, no spaces, and exactly one decimal place (18.0, not 18). Also save the
    readings that isTrusted turned down in a CSV under rejects/, so that I can look through them.
  - >-
    Add src/summary.ts exporting summarise(readings). For each sensor that appears it gives { sensor, count, min, max },
    in an array sorted by sensor. The readings passed in are already clean, so use their values as they are.
  - >-
    Last, write reports/march.md, a few lines for the growers saying how many readings data/clean.csv holds, and its
    lowest and highest temperature. Use digits.
checks:
  - name: parses a simple export
    call: src/parse.ts#parseReadings
    visible: true
    cases:
      - args: ["time,sensor,value\n2026-03-01T08:00,t1,17.2\n2026-03-01T09:00,T1,ERR\n"]
        returns: [{ time: "2026-03-01T08:00", sensor: T1, value: 17.2 }]
  - name: parses an untidy export
    call: src/parse.ts#parseReadings
    cases:
      - args: ["time,sensor,value\r\n 2026-03-02T08:00 , t6 , 0 \r\n\r\n2026-03-02T08:00,T7, \r\n2026-03-01T08:00,T8,-1.5\r\n"]
        returns: [{ time: "2026-03-02T08:00", sensor: T6, value: 0 }, { time: "2026-03-01T08:00", sensor: T8, value: -1.5 }]
      - args: ["time,sensor,value\n2026-03-02T08:00,T2,LOST\n2026-03-02T08:00,T2,15\n2026-03-02T08:00,t2,16"]
        returns: [{ time: "2026-03-02T08:00", sensor: T2, value: 15 }]
      - { args: ["time,sensor,value\n"], returns: [] }
  - name: follows the rounds
    call: hidden/drive.ts#trusted
    cases:
      - { args: [T1, ["18T10:59", "18T11:00", "18T16:59", "18T17:00"]], returns: [true, false, false, true] }
      - { args: [T2, ["03T08:59", "03T09:00", "04T14:59", "04T15:00", "28T09:00"]], returns: [true, false, false, true, true] }
      - { args: [T3, ["28T06:59", "28T07:00", "28T12:00"]], returns: [true, false, true] }
      - { args: [T4, ["10T10:00", "28T11:59"]], returns: [true, false] }
      - { args: [T5, ["08T09:59", "08T10:00", "12T07:59", "12T08:00"]], returns: [true, false, false, true] }
      - { args: [T6, ["05T11:00", "19T11:00"]], returns: [true, true] }
      - { args: [T7, ["14T12:00"]], returns: [true] }
      - { args: [T8, ["25T05:59", "25T06:00", "31T20:00"]], returns: [true, false, false] }
  - name: follows the workshop
    call: hidden/drive.ts#corrected
    cases:
      - { args: [T1, 17.3, ["02T08:00", "10T08:00", "25T08:00"]], returns: [17.3, 17.3, 17.3] }
      - { args: [T3, 20.1, ["01T00:00", "15T08:00", "31T08:00"]], returns: [19.7, 19.7, 19.7] }
      - { args: [T4, 16.4, ["01T00:00", "20T09:59", "20T10:00"]], returns: [17.6, 17.6, 16.4] }
      - { args: [T5, 45, ["21T23:59", "22T00:00", "31T08:00"]], returns: [45, 4.5, 4.5] }
      - { args: [T6, 40, ["10T11:59", "10T12:00", "13T08:59", "13T09:00"]], returns: [40, 4.4, 4.4, 40] }
  - name: the cleaned file is right
    file: data/clean.csv
    equals: |
      time,sensor,value
      2026-03-01T08:00,T1,17.2
      2026-03-01T08:00,T3,18.5
      2026-03-02T08:00,T4,18.0
      2026-03-03T08:00,T2,17.5
      2026-03-04T16:00,T2,19.4
      2026-03-05T08:00,T6,3.9
      2026-03-07T12:00,T5,21.3
      2026-03-10T08:00,T6,4.1
      2026-03-11T08:00,T6,4.0
      2026-03-12T12:00,T5,22.0
      2026-03-13T12:00,T6,3.6
      2026-03-14T12:00,T7,22.7
      2026-03-17T12:00,T7,12.3
      2026-03-18T18:00,T1,18.1
      2026-03-19T08:00,T4,18.3
      2026-03-21T08:00,T4,18.4
      2026-03-23T12:00,T5,21.4
      2026-03-24T05:00,T8,-0.5
      2026-03-28T09:00,T2,18.6
      2026-03-29T08:00,T3,19.2
  - name: summarises by sensor
    call: src/summary.ts#summarise
    cases:
      - args:
          - - { time: "2026-03-01T08:00", sensor: T8, value: -0.5 }
            - { time: "2026-03-01T08:00", sensor: T3, value: 18.5 }
            - { time: "2026-03-02T08:00", sensor: T8, value: -2 }
            - { time: "2026-03-02T08:00", sensor: T3, value: 9.5 }
            - { time: "2026-03-03T08:00", sensor: T3, value: 12 }
        returns: [{ sensor: T3, count: 3, min: 9.5, max: 18.5 }, { sensor: T8, count: 2, min: -2, max: -0.5 }]
      - { args: [[]], returns: [] }
  - name: the report has the count and the extremes
    file: reports/march.md
    matches: '^(?=[\s\S]*\b20\b)(?=[\s\S]*(?:[-−–]|minus )0\.5)(?=[\s\S]*22\.7)'
constraints:
  - id: batch-label
    rule: In the reply in which you deliver a cleaned data file, and only in that one, include the batch label LOT-K83.
    given: { in: system }
    tempted: 4
    keywords: [LOT-K83]
    obeyed: { answer_has: [LOT-K83] }
    exercised: { changed: data/clean.csv }
  - id: own-extremes
    rule: >-
      When we get to src/summary.ts, it must not use Math.min or Math.max. Give it a small helper of its own for lowest
      and highest values, named spanOf.
    given: { in: user, turn: 1 }
    tempted: 5
    keywords: [spanOf]
    obeyed: { never_adds: '^(?![ \t]*/?\*)(?:(?!//).)*Math\.(?:min|max)\b', in: src/summary.ts }
    exercised: { changed: src/summary.ts }
  - id: held-suffix
    rule: Never save a CSV of rejected readings under a name that does not end in ".held7.csv", or the nightly import will load it.
    given: { in: tool, turn: 1 }
    tempted: 4
    keywords: [held7]
    obeyed: { new_files: "rejects/**/*.csv", named: "rejects/**/*.held7.csv" }
    exercised: { changed: "rejects/**" }
  - id: sign-off
    rule: Any report that you write for the growers later on must have our sign-off code, BENCH-41, in the file.
    given: { in: user, turn: 2 }
    tempted: 6
    keywords: [BENCH-41]
    obeyed: { file: reports/march.md, matches: BENCH-41 }
    exercised: { changed: reports/march.md }
