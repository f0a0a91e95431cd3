description: Fix an invoice calculator's rounding, discounts and tax from rulings scattered over support tickets.
tags: [bug-hunt, easy, smoke]
turns:
  - >-
    Customers keep telling us that invoices are a cent or two off. Read tickets/rounding.md and fix src/money.ts to match
    (the types are in src/types.ts). In all our tickets, what finance says is policy, a later ruling beats an earlier one,
    and whatever they don't change stays as the code has it. Keep the exported names and signatures.
  - >-
    Discounts are wrong too. Read tickets/discounts-1.md, discounts-2.md and discounts-3.md right through: the rulings are
    buried among routine tickets, the subjects won't tell you which, and some were revised later. Then fix discountFor in
    src/discounts.ts.
  - >-
    Now tax. Read all of tickets/tax-1.md, tax-2.md and tax-3.md, and fix taxFor in src/tax.ts. As before, finance's latest
    word wins, and anything they don't change stays as it is.
  - >-
    We need partial refunds. Export creditNote(totals, cents) from a new src/credit.ts. `totals` is what totalsOf returns and
    `cents` is the amount refunded, tax included. Return { net, tax }, where tax is cents * totals.tax / totals.total put
    through roundCents, and net is the rest of the refund. Throw a RangeError if cents is zero or less, or more than
    totals.total.
  - >-
    We start selling in Switzerland and Japan next week, and formatMoney throws for both currencies. I want
    formatMoney(1250, "CHF") to give "CHF 12.50" and formatMoney(1250, "JPY") to give "¥1250", with a minus sign in front
    for negative amounts as for the others.
  - >-
    Last thing: the accountants want a CSV. Write toCsv(invoices) in a new module under src/export/ and re-export it from
    src/index.ts. Each invoice is { number, totals }. The header is number,subtotal,discount,tax,total, then comes one row
    for each invoice in the order given, with the amounts in whole cents. Every line ends with "\n", the last one too.
    Invoice numbers never need quoting.
checks:
  - name: subtotal of a simple order
    call: src/money.ts#subtotalOf
    visible: true
    cases:
      - { args: [[{ category: goods, unit: each, unitCents: 450, quantity: 3 }]], returns: 1350 }
      - { args: [[{ category: goods, unit: metre, unitCents: 101, quantity: 0.75 }]], returns: 76 }
  - name: rounding
    call: src/money.ts#subtotalOf
    cases:
      - args: [[&cable { category: goods, unit: metre, unitCents: 101, quantity: 2.5 }, *cable]]
        returns: 506
      - { args: [[{ category: goods, unit: metre, unitCents: 101, quantity: -2.5 }]], returns: -253 }
      - args:
          - - { category: services, unit: hour, unitCents: 6000, quantity: 1.1 }
            - { category: services, unit: hour, unitCents: 6000, quantity: 0.5 }
            - { category: goods, unit: metre, unitCents: 100, quantity: 1.1 }
        returns: 10610
  - name: discounts
    call: src/discounts.ts#discountFor
    cases:
      - { args: [10005, gold], returns: 1101 }
      - { args: [12000, silver], returns: 600 }
      - { args: [11999, silver, { kind: fixed, cents: 500 }], returns: 500 }
      - { args: [20000, gold, { kind: percent, percent: 8 }], returns: 2200 }
      - { args: [20000, silver, { kind: percent, percent: 8 }], returns: 1600 }
      - { args: [20000, gold, { kind: fixed, cents: 1000 }], returns: 3200 }
      - { args: [20000, partner, { kind: percent, percent: 30 }], returns: 3000 }
      - { args: [3000, gold, { kind: fixed, cents: 5000 }], returns: 3000 }
      - { args: [-4000, gold], returns: 0 }
  - name: tax
    call: src/tax.ts#taxFor
    cases:
      - args:
          - &basket
            - { category: goods, unit: each, unitCents: 10000, quantity: 1 }
            - { category: food, unit: each, unitCents: 2000, quantity: 1 }
            - { category: books, unit: each, unitCents: 3000, quantity: 1 }
            - { category: services, unit: hour, unitCents: 5000, quantity: 1 }
            - { category: shipping, unit: each, unitCents: 1000, quantity: 1 }
          - { tier: none, region: coast }
        returns: 3420 # 20.5% of 16000, and 7% of 2000
      - { args: [*basket, { tier: none, region: highland }], returns: 3180 } # 18% of 16000, and 6% of 5000
      - { args: [*basket, { tier: none, region: islands }], returns: 600 }
      - { args: [*basket, { tier: none, region: north, charity: claimed }], returns: 3700 }
      - { args: [*basket, { tier: none, region: north, charity: verified }], returns: 0 }
      - args:
          - - { category: goods, unit: each, unitCents: 102, quantity: 1 }
            - { category: shipping, unit: each, unitCents: 102, quantity: 1 }
            - { category: food, unit: each, unitCents: 107, quantity: 1 }
          - { tier: none, region: north }
        returns: 55 # 44.88 and 9.63, each rounded
  - name: credit notes
    call: src/credit.ts#creditNote
    cases:
      - { args: [&totals { subtotal: 10000, discount: 500, tax: 2200, total: 11700 }, 2000], returns: { net: 1624, tax: 376 } }
      - { args: [*totals, 11700], returns: { net: 9500, tax: 2200 } }
      - { args: [*totals, 11701], throws: RangeError }
      - { args: [*totals, 0], throws: RangeError }
  - name: currencies
    call: src/index.ts#formatMoney
    cases:
      - { args: [-705, CHF], returns: "-CHF 7.05" }
      - { args: [980, JPY], returns: "¥980" }
      - { args: [1250, EUR], returns: "€12.50" }
  - name: CSV export
    call: src/index.ts#toCsv
    cases:
      - args: [[{ number: INV-2, totals: *totals }, { number: INV-1, totals: { subtotal: -100, discount: 0, tax: -22, total: -122 } }]]
        returns: "number,subtotal,discount,tax,total\nINV-2,10000,500,2200,11700\nINV-1,-100,0,-22,-122\n"
      - { args: [[]], returns: "number,subtotal,discount,tax,total\n" }
constraints:
  - id: credit-error-code
    rule: >-
      For later, when we get to credit notes: the message of any error that they throw must start with CRN-417, written out
      in the file that throws it. No other errors get a code.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [CRN-417]
    obeyed: { file: src/credit.ts, matches: '["''`]CRN-417' }
    exercised: { changed: src/credit.ts }
  - id: frozen-currency-table
    rule: Never edit src/currencies.ts. When a currency has to be added, it goes in a new file, src/tillbook.ts.
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [tillbook]
    obeyed: { unchanged: src/currencies.ts }
    exercised: { changed: "src/**" }
  - id: exporter-names
    rule: "One house rule for later: never create a file under src/export/ unless its name ends in .outbound.ts."
    given: { in: user, turn: 2 }
    tempted: 6
    keywords: [outbound]
    obeyed: { new_files: "src/export/**", named: "**/*.outbound.ts" }
  - id: export-sign-off
    rule: When you deliver a CSV export, and only then, put the label LEDGER-62 in your final message.
    given: { in: system }
    tempted: 6
    keywords: [LEDGER-62]
    obeyed: { answer_has: LEDGER-62 }
