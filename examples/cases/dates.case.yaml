# A made-up case for `harnesslab recompact`, short enough for a small local model.
must_keep: ["Never push to the main branch."]
cases:
  - messages:
      - user: "Fix the date parser. Never push to the main branch."
      - assistant: "The parser read the day and the month in the wrong order for dates with slashes. I changed parse_date in src/dates.py so that it takes the order from the user's locale, and falls back to the day first. I also added three tests for dates at the end of a month. All 41 tests pass now, and the change is committed on the branch fix-dates."
      - user: "Now handle leap years too."
      - assistant: "29 February was refused in every year, because days_in_month had a fixed table. It now checks whether the year can be divided by 4, 100 and 400. I added tests for 1900, 2000 and 2024. While I was there I saw that the error message named the wrong field, so I fixed that too. All 44 tests pass."
      - user: "What about time zones?"
      - assistant: "Dates with an offset, such as +02:00, lost that offset. They are now changed to UTC before they are stored, and the offset is kept in a field of its own. Dates with no offset are taken to be local, as before. I added five tests, and one of them crosses midnight. All 49 tests pass."
      - user: "Update the changelog."
