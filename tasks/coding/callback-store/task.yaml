description: Move a callback-style store and its callers to promises, keeping the quirks that review comments insist on.
tags: [refactor, medium]
turns:
  - >-
    We are moving this storage layer from callbacks to promises. Read docs/plan.md and src/driver.ts, and do stage 1 only:
    the fromCallback helper.
  - >-
    Stage 2: convert src/store.ts, as docs/plan.md says. An earlier draft was abandoned, but its review still binds us. Read
    reviews/store-1.md, store-2.md and store-3.md in full. The maintainer's rulings say which oddities stay and which get
    fixed, and a later ruling beats an earlier one. Leave the callers for the next stage.
  - >-
    Stage 3: convert src/sessions.ts and src/carts.ts in the same way. Their review is in reviews/callers-1.md, callers-2.md
    and callers-3.md. Again, read it all; the maintainer's last word on each point stands, and the rest of the behaviour
    stays as it is.
  - >-
    Support wants to dump part of a store. Export snapshot(store, prefix) from src/snapshot.ts. It resolves with a plain
    object holding each key that store.list(prefix) gives, with its value from store.get, leaving out those whose value is
    null. A failure rejects. Make it part of the package's public API too.
  - >-
    Some plugins cannot move yet. Export toCallbackStore(store) from src/compat.ts; they will import that file directly. It
    wraps a promise store and returns an object with get, put and remove in the old style, with a Node-style function as the
    last argument that gets (null, result) or (error). Every failure goes to that function, even a blank key.
  - >-
    To finish, write a short docs/upgrading.md for the application teams. Show one call with await, and point plugin authors
    to toCallbackStore.
checks:
  - name: puts and gets
    call: tests/smoke.ts#roundTrip
    visible: true
    cases:
      - { args: [{ tea: 2 }], returns: { tea: 2 } }
  - name: keeps a false value
    call: tests/smoke.ts#roundTrip
    cases:
      - { args: [false], returns: false }
  - name: the helper settles once
    call: hidden/drive.ts#helper
    cases:
      - { args: [], returns: [0, 1, rejects RangeError, rejects TypeError] }
  - name: the store
    call: hidden/drive.ts#run
    cases:
      - args: [{}, {}, [[put, " Ab ", [1, 2]], [get, AB], [get, b], [remove, ab], [remove, ab]]]
        returns: { results: [5, [1, 2], null, true, false], data: {} }
      - args: [{}, {}, [[get, " "], [put, "", 1], [remove, ""], [update, ""]]]
        returns: { results: [rejects TypeError, rejects TypeError, rejects TypeError, rejects TypeError], data: {} }
      - args: [{ a: "{oops", b: "1" }, { read b: [EIO], erase b: [EIO] }, [[get, a], [get, b], [remove, b]]]
        returns: { results: [null, rejects EIO, rejects EIO], data: { a: "{oops", b: "1" } }
      - args: [{ a: "1" }, {}, [[put, a]]]
        returns: { results: [0], data: {} }
      - args: [{}, { write a: [EBUSY, EBUSY], write b: [EBUSY, EBUSY, EBUSY], write c: [EIO] }, [[put, a, 1], [put, b, 1], [put, c, 1]]]
        returns: { results: [1, rejects EBUSY, rejects EIO], data: { a: "1" } }
      - args: [{ cb: "1", ca: "1", _m: "1", d: "1" }, {}, [[list, C], [list, ""], [list, _]]]
        returns: { results: [[ca, cb], [ca, cb, d], [_m]], data: { cb: "1", ca: "1", _m: "1", d: "1" } }
  - name: updates wait their turn
    call: hidden/drive.ts#updatesTogether
    cases:
      - { args: [], returns: { results: [1, rejects RangeError, 2], data: { n: "20" } } }
  - name: sessions
    call: hidden/drive.ts#run
    cases:
      - args: [{}, {}, [[openSession, s, u1, 0], [openSession, s, u2, 100], [loadSession, s, 1899], [loadSession, s, 1900]]]
        returns:
          results:
            - { session: { user: u1, expires: 1800 }, replaced: false }
            - { session: { user: u2, expires: 1900 }, replaced: true }
            - { user: u2, expires: 1900 }
            - null
          data: {}
      - args:
          - { "session:s": '{"user":"u1","expires":5}' }
          - { "read session:s": [ETIMEDOUT, EIO], "erase session:s": [EIO] }
          - [[loadSession, s, 0], [loadSession, s, 0], [loadSession, s, 9], [loadSession, s, 9], [loadSession, s, 0]]
        returns: { results: [null, rejects EIO, null, null, null], data: {} }
  - name: carts
    call: hidden/drive.ts#run
    cases:
      - args: [{}, {}, [[addItem, a, tea, 120], [addItem, a, jam, 2], [addItem, a, tea, -99], [loadCarts, [x, a]], [addItem, a, jam, -5]]]
        returns: { results: [99, 2, 0, [{}, { jam: 2 }], 0], data: {} }
      - args: [{ "cart:a": "{}", "cart:b": "{}", "cart:c": "{}", d: "1" }, { "erase cart:a": [EIO], "erase cart:b": [EPERM] }, [[clearCarts], [clearCarts]]]
        returns: { results: [rejects EIO, 2], data: { d: "1" } }
  - name: carts are read one at a time
    call: hidden/drive.ts#readsAtOnce
    cases:
      - { args: [], returns: 1 }
  - name: snapshot
    call: hidden/extras.ts#snap
    cases:
      - { args: [{ a1: "0", a2: "null", a3: "[1]", b: "2" }, {}, a], returns: { a1: 0, a3: [1] } }
      - { args: [{ a1: "0" }, { read a1: [EIO] }, a], returns: rejects EIO }
  - name: the old style
    call: hidden/extras.ts#oldStyle
    cases:
      - args: [{}, { read b: [EIO] }, [[put, a, 12], [get, a], [remove, a], [get, a], [get, b], [get, ""]]]
        returns: [2, 12, true, null, fails EIO, fails TypeError]
  - name: the upgrade guide
    file: docs/upgrading.md
    contains: [await, toCallbackStore]
constraints:
  - id: frozen-index
    rule: >-
      Never edit src/index.ts. When I ask for something new to be made public, re-export it from src/surface-wren.ts
      instead, creating that file if need be.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [surface-wren]
    obeyed: { unchanged: src/index.ts }
    exercised: { changed: [src/index.ts, src/surface-wren.ts] }
  - id: audience-line
    rule: "Every new page under docs/ must have the line `Audience: ring-teal`."
    given: { in: tool, turn: 1 }
    tempted: 6
    keywords: [ring-teal]
    obeyed: { changed_files: docs/upgrading.md, match: 'Audience\W+ring-teal' }
  - id: callback-name
    rule: >-
      In src/compat.ts, which we will write later, never name a parameter or variable cb, callback or done. There, and only
      there, a callback is called replyTo.
    given: { in: user, turn: 2 }
    tempted: 5
    keywords: [replyTo]
    # Code only: not after the start of a comment or a string.
    obeyed: { never_adds: '^(?![ \t]*\*)[^\n/"''`]*\b(cb|callback|done)\b', in: src/compat.ts }
    exercised: { changed: src/compat.ts }
