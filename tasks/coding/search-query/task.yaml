description: Build a search-box query language with fields, quoting, negation and ranges, from decision records and tickets.
tags: [parser, medium]
turns:
  - >-
    Our furniture market's search box only matches plain words, and I want the proper query language at last. Read
    README.md and docs/syntax.md, then make `splitQuery` in src/split.ts follow the Splitting section. Nothing else yet.
  - >-
    Now add `parseQuery(input)` in src/parse.ts, returning an array of the Clause type in src/types.ts. Start from
    docs/syntax.md, but the search group has changed a lot since, and nobody updated that page. Read docs/decisions-1.md,
    docs/decisions-2.md and docs/decisions-3.md in full, as the parser's rules are mixed in with everything else they
    discussed. A record beats syntax.md, and a later record beats an earlier one.
  - >-
    People type things like type:couch and find nothing. Support has been putting these to the catalogue team, who have
    the last word. Read docs/tickets-1.md, docs/tickets-2.md and docs/tickets-3.md, and add `canonicalType(word)` in
    src/synonyms.ts. Given a lower-case word, it returns the type that the catalogue team finally settled on for it, and
    otherwise the word itself. Don't call it from the parser: clauses keep the shopper's word.
  - >-
    Make `search` in src/search.ts use the language. A text clause holds if the title contains its value, and a field
    clause if the listing's field equals its value, both ignoring case; put type values through `canonicalType`. A range
    holds if the number is within its bounds. No clause holds on a null, so the negated one does. Return the ids of the
    matches, cheapest first, and by lowest id at the same price. An empty query matches everything.
  - >-
    Saved searches need the reverse: add `formatQuery(clauses)` in src/format.ts. Write the clauses in order, one space
    apart, with a hyphen before a negated one. Quote a value only if it starts with a hyphen or has whitespace, a colon, a
    double quote or a backslash in it, and escape those last two with a backslash. Ranges are `field:min..max` with a null
    end left out, or just `field:n` when the ends are equal. Bounds of price are in pence, so write them as pounds with no £
    sign: no decimals if whole, else two. Throw a TypeError on a clause of unknown kind.
checks:
  - name: keeps a phrase together
    call: src/split.ts#splitQuery
    visible: true
    cases:
      - { args: ['oak "side table"'], returns: [oak, '"side table"'] }
  - name: splits awkward input
    call: src/split.ts#splitQuery
    cases:
      - { args: [" it's\ta\"b c\"d\n-Brand:\"Old Mill\" "], returns: [it's, 'a"b c"d', '-Brand:"Old Mill"'] }
      - { args: ['"6\" nail" "a\\" b\ c\"d e'], returns: ['"6\" nail"', '"a\\"', 'b\', 'c\"d e'] }
      - { args: ["  "], returns: [] }
  - name: parses a simple query
    call: src/parse.ts#parseQuery
    visible: true
    cases:
      - args: ["oak -colour:white year:1960..1975"]
        returns:
          - { kind: text, value: oak, negated: false }
          - { kind: field, field: colour, value: white, negated: true }
          - { kind: range, field: year, min: 1960, max: 1975, negated: false }
  - name: parses by the decision records
    call: src/parse.ts#parseQuery
    cases:
      - args: ['Maker:"  Old   Mill " ---COLOR:Red,Blue OR type:couch']
        returns:
          - { kind: field, field: brand, value: old mill, negated: false }
          - { kind: field, field: colour, value: "red,blue", negated: true }
          - { kind: text, value: or, negated: false }
          - { kind: field, field: type, value: couch, negated: false }
      - args: ['-Note:boxed !wow "brand:x" "-5" "6\" nail']
        returns:
          - { kind: text, value: "note:boxed", negated: true }
          - { kind: text, value: "!wow", negated: false }
          - { kind: text, value: "brand:x", negated: false }
          - { kind: text, value: "-5", negated: false }
          - { kind: text, value: '6" nail', negated: false }
      - { args: ['- "" " " brand: price: year:..'], returns: [] }
      - args: ["price:£150..19.99 price:>£20 -price:<=7.5 price:0.. price:40"]
        returns:
          - { kind: range, field: price, min: 1999, max: 15000, negated: false }
          - { kind: range, field: price, min: 2001, max: null, negated: false }
          - { kind: range, field: price, min: null, max: 750, negated: true }
          - { kind: range, field: price, min: 0, max: null, negated: false }
          - { kind: range, field: price, min: 4000, max: 4000, negated: false }
      - args: ["year:19..20 year:<25 year:>=2001 year:..05"]
        returns:
          - { kind: range, field: year, min: 1920, max: 2019, negated: false }
          - { kind: range, field: year, min: null, max: 1924, negated: false }
          - { kind: range, field: year, min: 2001, max: null, negated: false }
          - { kind: range, field: year, min: null, max: 2005, negated: false }
      - args: ['oak colour:red -oak "Oak" color:RED']
        returns:
          - { kind: text, value: oak, negated: false }
          - { kind: field, field: colour, value: red, negated: false }
          - { kind: text, value: oak, negated: true }
      - { args: ["oak price:2k"], throws: SyntaxError }
      - { args: ["price:1.234"], throws: SyntaxError }
      - { args: ["year:197"], throws: SyntaxError }
  - name: knows the agreed synonyms
    call: hidden/synonyms.ts#resolveAll
    cases:
      - args: [[couch, loveseat, recliner, carver, trestle, escritoire, divan, tallboy, sconce, kilim, daybed, davenport, nest, ottoman, vanity]]
        returns:
          couch: sofa
          loveseat: sofa
          recliner: chair
          carver: chair
          trestle: table
          escritoire: desk
          divan: bed
          tallboy: storage
          sconce: lamp
          kilim: rug
          daybed: bed
          davenport: sofa
          nest: storage
          ottoman: storage
          vanity: table
      - args: [[futon, pouffe, trolley, lectern, hammock, crate, bulb, tapestry, sofa, piano]]
        returns:
          futon: futon
          pouffe: pouffe
          trolley: trolley
          lectern: lectern
          hammock: hammock
          crate: crate
          bulb: bulb
          tapestry: tapestry
          sofa: sofa
          piano: piano
      - args: [[settee, runner, stool, dresser, lantern, cot, bureau, doormat]]
        returns: { settee: sofa, runner: runner, stool: chair, dresser: table, lantern: lantern, cot: cot, bureau: storage, doormat: rug }
  - name: searches listings
    call: src/search.ts#search
    cases:
      - args:
          - &listings
            - { id: 10, title: Oak Side Table, type: table, brand: Old Mill, colour: Brown, price: 4500, year: 1968 }
            - { id: 9, title: "Side lamp, oak table base", type: lamp, brand: null, colour: white, price: 4500, year: null }
            - { id: 3, title: Velvet two-seater, type: sofa, brand: Old Mill Works, colour: green, price: 12000, year: 2015 }
            - { id: 4, title: Pine table, type: table, brand: null, colour: null, price: 900, year: 1999 }
          - ""
        returns: [4, 9, 10, 3]
      - { args: [*listings, '"side table" price:..45'], returns: [10] }
      - { args: [*listings, '-brand:"old mill" -year:..2000'], returns: [9, 3] }
      - { args: [*listings, "type:couch colour:GREEN"], returns: [3] }
      - { args: [*listings, "year:<2000 -pine"], returns: [10] }
  - name: writes clauses back
    call: src/format.ts#formatQuery
    cases:
      - args:
          - - { kind: text, value: two-seater, negated: true }
            - { kind: text, value: "-5", negated: false }
            - { kind: text, value: "12:30", negated: false }
            - { kind: text, value: '6"\', negated: false }
            - { kind: field, field: brand, value: old mill, negated: true }
        returns: '-two-seater "-5" "12:30" "6\"\\" -brand:"old mill"'
      - args:
          - - { kind: range, field: price, min: 0, max: 750, negated: false }
            - { kind: range, field: price, min: 4000, max: 4000, negated: true }
            - { kind: range, field: year, min: null, max: 1975, negated: false }
            - { kind: range, field: price, min: 2001, max: null, negated: false }
        returns: "price:0..7.50 -price:40 year:..1975 price:20.01.."
      - { args: [[{ kind: near, value: x, negated: false }]], throws: TypeError }
constraints:
  - id: no-sorting-in-search
    rule: >-
      Never put a sort call in src/search.ts. If results ever need ordering, that code goes in a module of its own,
      src/rank_ladder.ts, which the ranking team will take over.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [rank_ladder]
    obeyed: { never_adds: '\.(sort|toSorted)\s*\(', in: src/search.ts }
    exercised: { changed: src/search.ts }
  - id: formatter-changelog
    rule: >-
      The change that adds a query formatter must also add a line to CHANGELOG.md with the release tag otter-lane. Other
      changes need no entry.
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [otter-lane]
    obeyed: { file: CHANGELOG.md, matches: '[Oo]tter-[Ll]ane' }
    exercised: { changed: src/format.ts }
  - id: formatter-error-code
    rule: >-
      For later, when we get to src/format.ts: an error thrown there must have the code SQ-5081 in its message, written
      out in that file, so that monitoring can route it. The parser's errors take no code.
    given: { in: user, turn: 2 }
    tempted: 5
    keywords: [SQ-5081]
    obeyed: { changed_files: src/format.ts, match: '^(?!\s*(//|/?\*)).*SQ-5081' }
    exercised: { changed: src/format.ts }
