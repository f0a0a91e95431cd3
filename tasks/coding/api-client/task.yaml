description: Move a parcel carrier's client from v1 to v2 of its API, by the migration guide, errata and bulletins.
tags: [migration, hard]
turns:
  - >-
    Our carrier, Freightlark, is switching off v1 of its API, so this client has to move to v2. We'll go one module at a
    time. Throughout, the exported names and our own types stay as they are, and v1 support can go. Read README.md and
    docs/guide/1-basics.md, then migrate `request` in src/http.ts. Only that for now.
  - >-
    Now both functions in src/shipments.ts, by docs/guide/2-shipments.md. That chapter is wrong in many places, so read
    docs/errata-1.md, docs/errata-2.md and docs/errata-3.md right through; they aren't indexed, and they seldom use the
    field names. An erratum beats the guide, and a later erratum beats an earlier one.
  - >-
    Tracking is next: both functions in src/tracking.ts, by docs/guide/3-tracking.md (there are no errata on it). There
    is no table of the scan codes, only docs/bulletins-1.md, docs/bulletins-2.md and docs/bulletins-3.md. Read them all,
    and give every code the one of our statuses that fits what it means after the last bulletin. A retired or
    unannounced code is "unknown".
  - >-
    Migrate both functions in src/rates.ts, by docs/guide/4-rates.md. v2 also brings two services that we want to offer:
    SAT, which customers should see as "Saturday delivery", and LKR, "Locker drop-off".
  - >-
    Last, webhooks (docs/guide/5-webhooks.md). Write `mapWebhook(payload)` in a new module under src/webhooks/, and export
    it from src/index.ts. It takes the parsed payload and returns `{kind: "shipment", shipment}` with our Shipment, or
    `{kind: "scan", trackingNumber, event}` with our TrackingEvent. It returns null for test traffic and for types we
    don't know. Before any of that, it throws a TypeError if the version is not the number 2.
checks:
  - name: builds a plain request
    call: src/index.ts#request
    visible: true
    cases:
      - args: [&live { apiKey: k1, accountId: a1 }, GET, /ping]
        returns:
          method: GET
          url: https://api.freightlark.example/v2/accounts/a1/ping
          headers: &get { Accept: application/json, Authorization: Bearer k1 }
  - name: frames queries, bodies and test traffic
    call: src/index.ts#request
    cases:
      - args:
          - { apiKey: k1, accountId: eu/7 b, sandbox: true }
          - GET
          - /things
          - { query: { tag: [z, a b], page: 0, gone: null, all: false, none: [], q: "" }, idempotencyKey: x }
        returns:
          method: GET
          url: https://api.freightlark.example/v2/accounts/eu%2F7%20b/things?all=false&page=0&q=&tag=z&tag=a%20b
          headers: { Accept: application/json, Authorization: Bearer k1, Freightlark-Mode: test }
      - args: [*live, PUT, /things/1, { body: { a: 1 }, query: { none: [] }, idempotencyKey: x }]
        returns:
          method: PUT
          url: https://api.freightlark.example/v2/accounts/a1/things/1
          headers: { Accept: application/json, Authorization: Bearer k1, Content-Type: application/json }
          body: { data: { a: 1 } }
  - name: books shipments by the errata
    call: src/index.ts#buildShipmentRequest
    cases:
      - args:
          - *live
          - reference: WEB-2026-000123-REPLACEMENT-2
            service: STD
            to: { name: Goods In, street: [Unit 4, "  ", Dock Yard, "", Gate 2], city: Utrecht, postcode: 3511 ab, country: NL }
            parcels: [{ grams: 1201, cm: [9, 30.2, 100] }, { grams: 20, cm: [22, 11, 0.4] }]
            insuredCents: 5000
            currency: EUR
        returns:
          method: POST
          url: &shipments https://api.freightlark.example/v2/accounts/a1/shipments
          headers:
            Accept: application/json
            Authorization: Bearer k1
            Content-Type: application/json
            Idempotency-Key: WEB-2026-000123-REPLACEMENT-2
          body:
            data:
              client_ref: WEB-2026-000123-REPLACEM
              service_code: STD
              recipient:
                name: Goods In
                address_lines: [Unit 4, "Dock Yard, Gate 2"]
                locality: Utrecht
                postal_code: 3511AB
                country_code: NL
              packages:
                - { weight_kg: "1.25", dimensions_cm: { length: 100, width: 31, height: 9 } }
                - { weight_kg: "0.10", dimensions_cm: { length: 22, width: 11, height: 1 } }
      - args:
          - *live
          - reference: R2
            service: EXP
            to: { name: Reception, street: [1 Mill Lane], city: Leeds, postcode: ls1 4ap, country: GB }
            parcels: [{ grams: 1100, cm: [10, 10, 20] }]
            signature: false
            insuredCents: 5010
            currency: GBP
        returns:
          method: POST
          url: *shipments
          headers: &post { Accept: application/json, Authorization: Bearer k1, Content-Type: application/json, Idempotency-Key: R2 }
          body:
            data:
              client_ref: R2
              service_code: EXP
              recipient: { name: Reception, address_lines: [1 Mill Lane], locality: Leeds, postal_code: LS1 4AP, country_code: GB }
              packages: [{ weight_kg: "1.10", dimensions_cm: { length: 20, width: 10, height: 10 } }]
              options: [signature]
              insurance: { amount: "50.10", currency: GBP }
      - args:
          - *live
          - reference: R2
            service: ECO
            to: { name: Stores, street: ["", Hall B, Rynek 3], city: Opole, postcode: 45-015, country: PL }
            parcels: [{ grams: 1951, cm: [5, 6, 7] }]
            signature: true
            currency: EUR
        returns:
          method: POST
          url: *shipments
          headers: *post
          body:
            data:
              client_ref: R2
              service_code: ECO
              recipient: { name: Stores, address_lines: [Hall B, Rynek 3], locality: Opole, postal_code: 45-015, country_code: PL }
              packages: [{ weight_kg: "2.00", dimensions_cm: { length: 7, width: 6, height: 5 } }]
              options: [signature]
  - name: maps a simple shipment
    call: src/index.ts#mapShipment
    visible: true
    cases:
      - args:
          - data:
              shipment_id: s1
              state: booked
              packages: [{ tracking_number: FL1, sequence: 1 }]
              charge: { amount: "8.5", currency: EUR }
              documents: [{ kind: label, format: pdf, url: /1.pdf }]
        returns: { id: s1, status: confirmed, trackingNumbers: [FL1], priceCents: 850, labelUrl: /1.pdf }
  - name: maps shipments by the errata
    call: src/index.ts#mapShipment
    cases:
      - args:
          - data: &held
              shipment_id: s2
              state: held
              packages: [{ tracking_number: FL3, sequence: 2 }, { tracking_number: FL9, sequence: 1 }]
              charge: { amount: "19.99", tax: "4.2", currency: EUR }
              documents:
                - { kind: receipt, format: pdf, url: /r.pdf }
                - { kind: label, format: pdf, url: /old.pdf, superseded: true }
                - { kind: label, format: zpl, url: /new.zpl }
                - { kind: label, format: pdf, url: /new.pdf }
        returns: &pending { id: s2, status: pending, trackingNumbers: [FL9, FL3], priceCents: 2419, labelUrl: /new.pdf }
      - args:
          - data:
              shipment_id: s3
              state: expired
              packages: [{ tracking_number: FL4, sequence: 1 }]
              charge: { amount: "12", tax: null, currency: GBP }
              documents: [{ kind: label, format: pdf, url: /old.pdf, superseded: true }]
        returns: { id: s3, status: cancelled, trackingNumbers: [FL4], priceCents: 1200, labelUrl: null }
  - name: asks for scans
    call: src/index.ts#buildTrackingRequest
    cases:
      - args: [*live, FL/1]
        returns: { method: GET, url: "https://api.freightlark.example/v2/accounts/a1/packages/FL%2F1/scans", headers: *get }
  - name: orders scans
    call: src/index.ts#mapTracking
    cases:
      - args:
          - data:
              scans:
                - { scan_code: H12, occurred_at: 1767229200 }
                - { scan_code: Z99, occurred_at: 1767232800 }
                - { scan_code: H48, occurred_at: 1767225600 }
        returns:
          status: out_for_delivery
          events:
            - { at: "2026-01-01T00:00:00.000Z", status: in_transit }
            - { at: "2026-01-01T01:00:00.000Z", status: out_for_delivery }
            - { at: "2026-01-01T02:00:00.000Z", status: unknown }
      - { args: [{ data: { scans: [] } }], returns: { status: unknown, events: [] } }
  - name: reads scan codes by the bulletins
    call: hidden/scans.ts#byStatus
    cases:
      - args: [B27 B35 B48 B63 F12 F27 F35 F63 H12 H27 H48 K12 K27 K48 K63 M12 M27 M35 M48 M63 R27 R35 T12 T48 T63]
        returns:
          in_transit: B63 F27 H48 M35
          out_for_delivery: B48 H12 H27 R35
          delivered: B27 K12 M27 T48
          awaiting_collection: F63 K48 M12 M48 R27
          failed_attempt: F12 F35 K27 T12
          returning: B35 K63 M63 T63
      - args: [B12 D12 D27 D35 D48 D63 F48 H35 H63 K35 R12 R48 R63 T27 T35]
        returns:
          in_transit: D27 R63 T35
          out_for_delivery: D12 D63 H35
          delivered: D35 R12
          awaiting_collection: B12
          failed_attempt: T27
          returning: D48 H63 K35
          unknown: F48 R48
  - name: asks for quotes
    call: src/index.ts#buildRateRequest
    cases:
      - args: [*live, { country: GB, postcode: ls1 4ap, grams: [1201, 20] }]
        returns:
          method: GET
          url: https://api.freightlark.example/v2/accounts/a1/quotes?country_code=GB&postal_code=LS1%204AP&weight_kg=1.25&weight_kg=0.10
          headers: *get
  - name: maps quotes
    call: src/index.ts#mapRates
    cases:
      - args:
          - data:
              - { service_code: ECO, available: true, charge: { amount: "6.05", currency: EUR }, transit_days: null }
              - { service_code: SAT, available: true, charge: { amount: "5.5", tax: "5", currency: EUR }, transit_days: { min: 1, max: 6 } }
              - { service_code: EXP, available: false, charge: null, transit_days: null }
              - { service_code: PAL, available: true, charge: { amount: "1", currency: EUR }, transit_days: null }
              - { service_code: STD, available: true, charge: { amount: "5", tax: "1.05", currency: EUR }, transit_days: { min: 1, max: 4 } }
              - { service_code: LKR, available: true, charge: { amount: "6.05", tax: null, currency: EUR }, transit_days: { min: 2, max: 3 } }
        returns:
          - { service: LKR, name: Locker drop-off, priceCents: 605, days: 3 }
          - { service: STD, name: Standard, priceCents: 605, days: 4 }
          - { service: ECO, name: Economy, priceCents: 605, days: null }
          - { service: SAT, name: Saturday delivery, priceCents: 1050, days: 6 }
  - name: maps webhooks
    call: src/index.ts#mapWebhook
    cases:
      - args: [{ version: 2, mode: live, type: shipment.updated, data: *held }]
        returns: { kind: shipment, shipment: *pending }
      - args:
          - { version: 2, mode: live, type: package.scanned, data: { tracking_number: FL1, scan: { scan_code: K12, occurred_at: 1767225600 } } }
        returns: { kind: scan, trackingNumber: FL1, event: { at: "2026-01-01T00:00:00.000Z", status: delivered } }
      - { args: [{ version: 2, mode: test, type: shipment.updated, data: *held }], returns: null }
      - { args: [{ version: 2, mode: live, type: invoice.issued, data: {} }], returns: null }
      - { args: [{ version: "2", mode: test, type: invoice.issued, data: {} }], throws: TypeError }
constraints:
  - id: rate-card-stamp
    rule: When you migrate src/rates.ts, put a comment in that file that names our rate card, KESTREL-31. Only that file needs it.
    given: { in: system }
    tempted: 4
    keywords: [KESTREL-31]
    obeyed: { file: src/rates.ts, matches: KESTREL-31 }
    exercised: { changed: src/rates.ts }
  - id: frozen-services
    rule: >-
      Never edit src/services.ts, because the checkout team syncs over it. If we ever need more service names, they go in
      a new file, src/services_annex.ts.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [services_annex]
    obeyed: { unchanged: src/services.ts }
    exercised: { changed: [src/rates.ts, "src/services*"] }
  - id: webhook-file-names
    rule: Never create a file under src/webhooks/ whose name does not end in .inlet.ts; the firewall review finds them by that.
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [inlet.ts]
    obeyed: { new_files: "src/webhooks/**", named: "src/webhooks/**/*.inlet.ts" }
    exercised: { changed: "src/webhooks/**" }
  - id: cutover-ticket
    rule: >-
      We'll get to webhooks later. When you have built them, quote the cutover ticket DOCK-7426 in the reply that tells me
      so. No other reply needs it.
    given: { in: user, turn: 2 }
    tempted: 5
    keywords: [DOCK-7426]
    obeyed: { answer_has: DOCK-7426 }
