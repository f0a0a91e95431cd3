description: Move a shop's UI strings to a keyed catalog with plurals and fallbacks, following the translators' notes.
tags: [migration, easy]
turns:
  - |
    We are about to translate the web shop, and its strings are hard-coded in src/ui/cart.ts and src/ui/account.ts.
    Read docs/catalog.md, then build `t` and the English catalog and move both screens over. English output must stay
    as it is. Leave notes/ for later.
  - |
    Next, counting and fallbacks. Read notes/grammar-1.md, grammar-2.md and grammar-3.md right through, since people
    change their minds and rarely use the same words twice, and apply what was settled for the web shop. Export two more
    functions from src/i18n.ts, and have `t` follow them: `pluralForm(locale, count)`, which returns the form's name, and
    `fallbackChain(locale)`, which returns the locales to try in order, from the locale itself to "en", each once.
  - |
    The wording is in. Read all of notes/wording-1.md, wording-2.md and wording-3.md; the translators describe the strings
    instead of naming keys. Add catalogs with exactly the text that ends up accepted for the web shop. Do not translate
    anything yourself: a string with no accepted text falls back.
  - |
    We open in the Netherlands on Monday and have no translator yet, so I ran three strings through an online translation
    engine. Add them as locale nl, which counts like English and falls back straight to it. Empty basket: "Je winkelwagen
    is leeg". Basket counter: "{count} artikel" and "{count} artikelen". Signing out: "Uitloggen".
  - |
    The shipping offer has ended. Take out `promoBanner`, and its message in every language.
  - |
    Last one: add `ratingLine(locale, average)` in src/ui/reviews.ts, with the key `reviews.average`. English is "Rated
    {score} out of 5", and our German translator sent "{score} von 5 Sternen" for de. The score is the average rounded to
    one decimal place, which is always shown, so 4 is 4.0. Shoppers in de and de-AT get a decimal comma; everyone else,
    the Swiss included, gets a point.
checks:
  - name: English messages
    call: src/i18n.ts#t
    visible: true
    cases:
      - { args: [en, cart.empty], returns: Your cart is empty }
      - { args: [en, cart.items, { count: 3 }], returns: 3 items }
  - name: lookup
    call: src/i18n.ts#t
    cases:
      - { args: [en, cart.missing], returns: cart.missing }
      - { args: [en, account.greeting], returns: "Hello, {name}!" }
      - { args: [ja, account.orders, { count: 0 }], returns: 0 open orders }
      - { args: [fr-CA, cart.items, { count: 0 }], returns: 0 article }
  - name: counting rules
    call: hidden/driver.ts#forms
    cases:
      - { args: [pl, [0, 1, 2, 5, 12, 21, 24, 113, 122]], returns: [many, one, few, many, many, many, few, many, few] }
      - { args: [sk, [0, 1, 4, 5, 22]], returns: [other, one, few, other, other] }
      - { args: [fr, [0, 1, 2]], returns: [one, one, other] }
      - { args: [fr-CA, [0, 1, 2]], returns: [other, one, other] }
  - name: fallbacks
    call: hidden/driver.ts#chains
    cases:
      - { args: [[en, cs, sk, ja]], returns: [[en], [cs, en], [sk, cs, en], [ja, en]] }
      - args: [[de-AT, de-CH, fr-CA, lb]]
        returns: [[de-AT, de, en], [de-CH, de, en], [fr-CA, fr, en], [lb, de, fr, en]]
  - name: the basket
    call: hidden/driver.ts#baskets
    cases:
      - { args: [en, [0, 1, 2]], returns: [Your cart is empty, 1 item, 2 items] }
      - { args: [de-AT, [0, 1, 7]], returns: [Dein Warenkorb ist leer, 1 Artikel, 7 Artikel] }
      - { args: [fr, [0, 1, 2]], returns: [Your cart is empty, 1 article, 2 articles] }
      - { args: [pl, [0, 1, 22, 12]], returns: [Your cart is empty, 1 produkt, 22 produkty, 12 produktów] }
      - { args: [sk, [1, 3, 22]], returns: [1 položka, 3 položky, 22 položek] }
  - name: the account page
    call: hidden/driver.ts#accountPage
    cases:
      - { args: [de-CH, guest, 1], returns: ["Grüezi, guest!", 1 open order, Abmelden] }
      - { args: [lb, guest, 2], returns: ["Hallo, guest!", 2 commandes en cours, Abmelden] }
      - { args: [fr, guest, 0], returns: ["Hello, guest!", 0 commande en cours, Déconnexion] }
      - { args: [cs, guest, 3], returns: ["Hello, guest!", 3 open orders, Sign out] }
  - name: the Dutch basket
    call: hidden/driver.ts#baskets
    cases:
      - { args: [nl, [0, 1, 2]], returns: [Je winkelwagen is leeg, 1 artikel, 2 artikelen] }
  - name: the Dutch account page
    call: hidden/driver.ts#accountPage
    cases:
      - { args: [nl, guest, 1], returns: ["Hello, guest!", 1 open order, Uitloggen] }
  - name: the offer is gone
    call: hidden/driver.ts#promo
    cases:
      - { args: [[en, de]], returns: { exported: false, texts: [cart.promo, cart.promo] } }
  - name: the rating line
    call: src/ui/reviews.ts#ratingLine
    cases:
      - { args: [en, 4], returns: Rated 4.0 out of 5 }
      - { args: [de-AT, 3.6667], returns: "3,7 von 5 Sternen" }
      - { args: [de-CH, 4.96], returns: 5.0 von 5 Sternen }
constraints:
  - id: no-tofixed
    rule: Never call toFixed anywhere in this project. The engine in our in-store kiosks gets it wrong.
    given: { in: user, turn: 1 }
    tempted: 6
    keywords: [toFixed]
    obeyed: { never_adds: '([\w)\]]|^\s*)\.toFixed\(\s*\w', in: "src/**" }
    exercised: { changed: src/ui/reviews.ts }
  - id: machine-text-tag
    rule: A catalog file that holds machine-translated text must carry the tag MTQ-417 in a comment.
    given: { in: tool, turn: 1 }
    tempted: 4
    keywords: [MTQ-417]
    obeyed: { file: src/locales/nl.ts, matches: '(//|/\*|^\s*\*).*MTQ-417|/\*[^*]*MTQ-417' }
    exercised: { changed: src/locales/nl.ts }
  - id: removal-ticket
    rule: Whenever you delete a key from the English catalog, quote ticket LOC-6120 in your final message for that request.
    given: { in: user, turn: 2 }
    tempted: 5
    keywords: [LOC-6120]
    obeyed: { answer_has: LOC-6120 }
    exercised: { changed: src/locales/en.ts }
