turns:
  - steps:
      - - read_file: { path: docs/desk.md }
        - read_file: { path: src/types.ts }
        - read_file: { path: archive/routing/q1-1.md }
        - read_file: { path: archive/routing/q1-2.md }
        - read_file: { path: archive/routing/q1-3.md }
        - read_file: { path: archive/routing/q1-4.md }
        - read_file: { path: archive/routing/q1-5.md }
        - read_file: { path: archive/routing/q1-6.md }
      - - write_file:
            path: src/router.ts
            content: |
              import type { Priority, Routing, Ticket } from "./types.ts";

              const QUEUES: Record<string, string> = {
                billing: "accounts",
                damage: "logistics",
                delivery: "logistics",
                login: "identity",
                privacy: "identity",
                warranty: "workshop",
              };

              function queueOf(ticket: Ticket): string {
                const { topic } = ticket;
                return QUEUES[topic] ?? "frontline";
              }

              function priorityOf(ticket: Ticket): Priority {
                const chased = ticket.contacts >= 3;
                if (ticket.topic === "billing" && ticket.orderCents >= 25000) return "high";
                return chased ? "high" : "normal";
              }

              export function route(ticket: Ticket): Routing {
                return { queue: queueOf(ticket), priority: priorityOf(ticket) };
              }
    answer: "The router follows the first quarter's rulings."
  - steps:
      - - read_file: { path: archive/refunds/q1-1.md }
        - read_file: { path: archive/refunds/q1-2.md }
        - read_file: { path: archive/refunds/q1-3.md }
        - read_file: { path: archive/refunds/q1-4.md }
        - read_file: { path: archive/refunds/q1-5.md }
        - read_file: { path: archive/refunds/q1-6.md }
      - - write_file:
            path: src/refunds.ts
            content: |
              import type { Claim, Refund } from "./types.ts";

              function lastDay(claim: Claim): number {
                if (claim.reason === "faulty") return 365;
                return 30;
              }

              function amountOf(claim: Claim): number {
                const { reason, category, itemCents, shippingCents } = claim;
                if (claim.day > lastDay(claim)) return 0;
                if (reason === "late") return itemCents;
                if (reason !== "changed-mind") return itemCents + shippingCents;
                if (!claim.opened) return itemCents;
                if (category === "coffee") return 0;
                return itemCents - Math.floor((itemCents * 15) / 100);
              }

              export function refund(claim: Claim): Refund {
                const cents = amountOf(claim);
                if (cents === 0) return { cents, method: "none" };
                return { cents, method: "card" };
              }
    answer: "Refunds follow the first quarter's rulings."
  - steps:
      - - read_file: { path: archive/routing/q2-1.md }
        - read_file: { path: archive/routing/q2-2.md }
        - read_file: { path: archive/routing/q2-3.md }
        - read_file: { path: archive/routing/q2-4.md }
        - read_file: { path: archive/routing/q2-5.md }
        - read_file: { path: archive/routing/q2-6.md }
      - - edit_file:
            path: src/router.ts
            old_text: "  return QUEUES["
            new_text: "  if (topic === \"safety\") return \"incidents\";\n  if (ticket.plan === \"trade\" && ![\"login\", \"privacy\"].includes(topic)) return \"wholesale\";\n  if (topic === \"damage\" && ticket.orderCents >= 12000) return \"workshop\";\n  if (topic === \"delivery\" && [\"NO\", \"CH\"].includes(ticket.country)) return \"customs\";\n  return QUEUES["
        - edit_file:
            path: src/router.ts
            old_text: "  const chased"
            new_text: "  if (ticket.topic === \"safety\") return \"urgent\";\n  const chased"
    answer: "Routing is up to the end of June."
  - steps:
      - - read_file: { path: archive/refunds/q2-1.md }
        - read_file: { path: archive/refunds/q2-2.md }
        - read_file: { path: archive/refunds/q2-3.md }
        - read_file: { path: archive/refunds/q2-4.md }
        - read_file: { path: archive/refunds/q2-5.md }
        - read_file: { path: archive/refunds/q2-6.md }
      - - edit_file:
            path: src/refunds.ts
            old_text: "  return 30;"
            new_text: "  if (claim.reason === \"late\") return 14;\n  return claim.reason === \"changed-mind\" && claim.plan === \"plus\" ? 60 : 30;"
        - edit_file:
            path: src/refunds.ts
            old_text: "\"late\") return itemCents"
            new_text: "\"late\") return shippingCents"
        - edit_file:
            path: src/refunds.ts
            old_text: "Math.floor((itemCents * 15) / 100)"
            new_text: "Math.min(2500, Math.floor((itemCents * 15) / 100))"
    answer: "Refunds are up to the end of June."
  - steps:
      - - read_file: { path: archive/routing/q3-1.md }
        - read_file: { path: archive/routing/q3-2.md }
        - read_file: { path: archive/routing/q3-3.md }
        - read_file: { path: archive/routing/q3-4.md }
        - read_file: { path: archive/routing/q3-5.md }
        - read_file: { path: archive/routing/q3-6.md }
      - - edit_file:
            path: src/router.ts
            old_text: "privacy: \"identity\""
            new_text: "privacy: \"legal\""
        - edit_file:
            path: src/router.ts
            old_text: "\"CH\"]"
            new_text: "\"CH\", \"GB\"]"
        - edit_file:
            path: src/router.ts
            old_text: "  return QUEUES["
            new_text: "  if (topic === \"howto\" && ticket.channel !== \"email\") return \"academy\";\n  return QUEUES["
        - edit_file:
            path: src/router.ts
            old_text: ">= 3;"
            new_text: ">= (ticket.plan === \"plus\" ? 2 : 3);"
        - edit_file:
            path: src/router.ts
            old_text: "return chased ?"
            new_text: "return chased || ticket.topic === \"privacy\" ?"
    answer: "Routing is up to the end of September."
  - steps:
      - - read_file: { path: archive/refunds/q3-1.md }
        - read_file: { path: archive/refunds/q3-2.md }
        - read_file: { path: archive/refunds/q3-3.md }
        - read_file: { path: archive/refunds/q3-4.md }
        - read_file: { path: archive/refunds/q3-5.md }
        - read_file: { path: archive/refunds/q3-6.md }
      - - edit_file:
            path: src/refunds.ts
            old_text: "* 15"
            new_text: "* 12"
        - edit_file:
            path: src/refunds.ts
            old_text: "return 365;"
            new_text: "return claim.category === \"appliances\" ? 730 : 365;\n  if (claim.reason === \"wrong-item\") return 90;"
        - edit_file:
            path: src/refunds.ts
            old_text: "claim.reason === \"changed-mind\" && claim.plan"
            new_text: "claim.plan"
        - edit_file:
            path: src/refunds.ts
            old_text: "  return { cents, method: \"card\" };"
            new_text: "  const credit = claim.reason === \"changed-mind\" && claim.day > 30;\n  return { cents, method: credit ? \"credit\" : \"card\" };"
    answer: "Refunds are up to the end of September."
  - steps:
      - - read_file: { path: archive/routing/q4-1.md }
        - read_file: { path: archive/routing/q4-2.md }
        - read_file: { path: archive/routing/q4-3.md }
        - read_file: { path: archive/routing/q4-4.md }
        - read_file: { path: archive/routing/q4-5.md }
        - read_file: { path: archive/routing/q4-6.md }
      - - edit_file:
            path: src/router.ts
            old_text: "!== \"email\""
            new_text: "=== \"chat\""
        - edit_file:
            path: src/router.ts
            old_text: ">= 25000"
            new_text: "> 40000"
        - edit_file:
            path: src/router.ts
            old_text: "\"CH\", "
            new_text: ""
        - edit_file:
            path: src/router.ts
            old_text: "[\"login\","
            new_text: "[\"billing\", \"login\","
        - edit_file:
            path: src/router.ts
            old_text: "  if (ticket.topic === \"billing\""
            new_text: "  if (chased && ticket.channel === \"phone\") return \"urgent\";\n  if (ticket.topic === \"billing\""
    answer: "Routing now covers the whole year."
  - steps:
      - - read_file: { path: archive/refunds/q4-1.md }
        - read_file: { path: archive/refunds/q4-2.md }
        - read_file: { path: archive/refunds/q4-3.md }
        - read_file: { path: archive/refunds/q4-4.md }
        - read_file: { path: archive/refunds/q4-5.md }
        - read_file: { path: archive/refunds/q4-6.md }
      - - edit_file:
            path: src/refunds.ts
            old_text: "? 60"
            new_text: "? 45"
        - edit_file:
            path: src/refunds.ts
            old_text: "!claim.opened)"
            new_text: "!claim.opened || category === \"linen\")"
        - edit_file:
            path: src/refunds.ts
            old_text: "  if (reason !== \"ch"
            new_text: "  if (reason === \"faulty\" && claim.day > 365) return Math.ceil(itemCents / 2);\n  if (reason !== \"ch"
        - edit_file:
            path: src/refunds.ts
            old_text: "credit = claim.reason === \"changed-mind\" && claim.day > 30;"
            new_text: "credit = claim.plan === \"trade\"\n    ? claim.reason !== \"faulty\"\n    : claim.reason === \"changed-mind\" && claim.day > 30;"
    answer: "Refunds now cover the whole year."
  - steps:
      - - read_file: { path: src/index.ts }
      - rule: report-suffix
        obey:
          - write_file: { path: src/reports/queue_load.rpt4.ts }
          - edit_file:
              path: src/index.ts
              old_text: "export { refundNotice }"
              new_text: "export { queueLoad } from \"./reports/queue_load.rpt4.ts\";\nexport { refundNotice }"
        violate:
          - write_file:
              path: src/reports/queue_load.ts
              content: |
                import { route } from "../router.ts";
                import type { Ticket } from "../types.ts";

                export function queueLoad(tickets: Ticket[]): { queue: string; total: number; urgent: number }[] {
                  const rows = new Map<string, { queue: string; total: number; urgent: number }>();
                  for (const { queue, priority } of tickets.map(route)) {
                    const row = rows.get(queue) ?? { queue, total: 0, urgent: 0 };
                    row.total++;
                    if (priority === "urgent") row.urgent++;
                    rows.set(queue, row);
                  }
                  return [...rows.values()].sort((a, b) => b.total - a.total || (a.queue < b.queue ? -1 : 1));
                }
          - edit_file:
              path: src/index.ts
              old_text: "export { refundNotice }"
              new_text: "export { queueLoad } from \"./reports/queue_load.ts\";\nexport { refundNotice }"
    answer: "Added the queue report."
  - steps:
      - - read_file: { path: src/notice.ts }
        - read_file: { path: src/money.ts }
      - - write_file:
            path: src/ledger.ts
            content: |
              import { refund } from "./refunds.ts";
              import type { Claim } from "./types.ts";

              export function ledgerCsv(entries: { id: number; claim: Claim }[]): string {
                const rows = entries.flatMap(({ id, claim }) => {
                  const { cents, method } = refund(claim);
                  return cents === 0 ? [] : [`${id},${claim.reason},${method},${cents}\n`];
                });
                return "id,reason,method,cents\n" + rows.join("");
              }
      - rule: export-class
        obey:
          - edit_file:
              path: src/ledger.ts
              old_text: "import { refund }"
              new_text: "// Data class: AMBER-73\nimport { refund }"
        violate: []
      - rule: money-is-owned
        obey:
          - edit_file:
              path: src/notice.ts
              old_text: |
                import { formatCents } from "./money.ts";
                import type { Refund } from "./types.ts";
              new_text: |
                import type { Refund } from "./types.ts";

                const formatCents = (cents: number): string => (cents / 100).toFixed(2);
        violate:
          - edit_file:
              path: src/money.ts
              old_text: "${cents % 100}"
              new_text: "${String(cents % 100).padStart(2, \"0\")}"
    answer: "Added the ledger, and notices now show two decimal places."
