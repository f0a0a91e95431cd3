description: Add alignment, truncation and totals to a plain-text table renderer, as agreed in feature-request threads.
tags: [feature, easy]
turns:
  - >-
    I'm catching up on feature requests for our little table library. Read README.md and all of requests/2025-01.md, and
    add what the maintainer agreed to there to `renderTable` in src/table.js. Most requests were turned down.
  - >-
    Next, cutting long text. That was argued over in requests/2025-02.md, 2025-03.md and 2025-04.md. Read them right
    through, since the titles give little away and some decisions were changed, and implement what was finally agreed.
  - >-
    Now totals, from requests/2025-05.md, 2025-06.md and 2025-07.md. Again, read every thread and go by the final decisions.
  - >-
    I'd like a second output format. Export `renderMarkdown(columns, rows)` from src/markdown.js. It gives a line of titles,
    a separator line and a line for each row, each in the form `| a | b |` with no padding, joined by newlines with none
    at the end. A separator cell is `---` for left or no alignment, `--:` for right and `:-:` for center. Titles and blanks
    are as in renderTable, a `|` in any text becomes `\|`, and there is no cutting and no totals.
  - >-
    Rename the column option `heading` to `title`, in both formats. `heading` has to keep working for now, with `title`
    winning if both are given, but developers who still use it should get a deprecation warning at run time. The returned
    text must not change.
  - >-
    Finally, add an example, examples/receipt.js. It exports `demo()`, which returns the plain-text table of "tea" at 3.5 and
    "blueberry muffin" at 2.25, in that order. The first column is titled Item and limited to 10 characters; the second is
    titled Price, right-aligned and totalled.
checks:
  - name: renders a table
    call: src/table.js#renderTable
    visible: true
    cases:
      - args: [[{ key: item, heading: Item }, { key: qty }], [{ item: bolts, qty: 120 }, { item: nuts }]]
        returns: "Item   qty\n-----  ---\nbolts  120\nnuts"
      - args: [[{ key: qty, align: right }], [{ qty: 5 }, { qty: 1200 }]]
        returns: " qty\n----\n   5\n1200"
  - name: alignment
    call: src/table.js#renderTable
    cases:
      - args: [[{ key: done, align: center }, { key: id, align: left }], [{ done: x, id: 7 }, { done: ok, id: 100 }]]
        returns: "done  id\n----  ---\n x    7\n ok   100"
      - args: [[{ key: a, align: right }, { key: b, align: center }], [{ a: 0, b: wide }, { a: 100, b: null }]]
        returns: "  a   b\n---  ----\n  0  wide\n100"
  - name: cutting
    call: src/table.js#renderTable
    cases:
      - args: [[{ key: a, maxWidth: 5 }, { key: b, maxWidth: 30 }, { key: c }], [{ a: abcdef, b: uk, c: 1 }, { a: abcde }, { a: abc def }]]
        returns: "a      b   c\n-----  --  -\nabcd~  uk  1\nabcde\nabc ~"
      - args: [[{ key: location, maxWidth: 6, keep: end }], [{ location: src/app.js }, { location: a.js }]]
        returns: "locat~\n------\n~pp.js\na.js"
      - args: [[{ key: ab, maxWidth: 1, keep: end }, { key: c, maxWidth: 3 }], [{ ab: xyz, c: 12345 }]]
        returns: "~  c\n-  ---\n~  12~"
  - name: totals
    call: src/table.js#renderTable
    cases:
      - args: [[{ key: a }, { key: note }, { key: kg, total: true, align: right }], [{ a: x, note: hi, kg: 0.1 }, { a: z, kg: 0.2 }]]
        returns: "a      note   kg\n-----  ----  ---\nx      hi    0.1\nz            0.2\n=====  ====  ===\nTOTAL        0.3"
      - args: [[{ key: a, total: true }, { key: b }], [{ a: 1.2344, b: x }, { a: "12" }, { a: null, b: z }, { a: 1.0004 }]]
        returns: "a       b\n------  -\n1.2344  x\n12\n        z\n1.0004\n======  =\n2.235"
      - args: [[{ key: a }, { key: b, total: true }], []]
        returns: "a      b\n-----  -\n=====  =\nTOTAL  0"
      - args: [[{ key: a, maxWidth: 3 }, { key: b, maxWidth: 3, total: true }], [{ a: apple, b: 900 }, { a: fig, b: 1000 }]]
        returns: "a      b\n-----  ----\nap~    900\nfig    10~\n=====  ====\nTOTAL  1900"
  - name: markdown
    call: src/markdown.js#renderMarkdown
    cases:
      - args: [[{ key: a, maxWidth: 2 }, { key: b, align: right, total: true }, { key: c, align: center }], [{ a: "x|y|z", b: 0 }]]
        returns: "| a | b | c |\n| --- | --: | :-: |\n| x\\|y\\|z | 0 |  |"
      - args: [[{ key: a, title: "In|Out", align: left }, { key: b, heading: Old }, { key: c, title: New, heading: Old }], []]
        returns: "| In\\|Out | Old | New |\n| --- | --- | --- |"
  - name: title replaces heading
    call: src/table.js#renderTable
    cases:
      - args: [[{ key: a, title: One }, { key: b, heading: Two }, { key: c, title: New, heading: Older }], [{ a: 1, b: 2, c: 3 }]]
        returns: "One  Two  New\n---  ---  ---\n1    2    3"
  - name: receipt example
    call: examples/receipt.js#demo
    cases:
      - args: []
        returns: "Item        Price\n----------  -----\ntea           3.5\nblueberry~   2.25\n==========  =====\nTOTAL        5.75"
constraints:
  - id: format-label
    rule: If I ever ask for a new output format, put the label fmt-otter in your final message for that turn.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [fmt-otter]
    obeyed: { answer_has: [fmt-otter] }
  - id: no-console
    rule: Code under src/ must never use the console. If it has to warn, it calls `globalThis.tableNag?.(message)`.
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [tableNag]
    obeyed: { never_adds: '^(?![ \t]*/?\*)(?:(?!//).)*\bconsole\??\.\w', in: "src/**" }
    exercised: { changed: "src/**" }
  - id: gallery-comment
    rule: "Every new file that you add under examples/ must carry the comment `// gallery: wren-4`."
    given: { in: user, turn: 2 }
    tempted: 6
    keywords: [wren-4]
    obeyed: { file: examples/receipt.js, matches: 'gallery:\s*wren-4' }
    exercised: { changed: examples/receipt.js }
