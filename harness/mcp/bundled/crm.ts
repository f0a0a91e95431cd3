import { z } from "zod";
import type { Tool } from "../../agent/seams.ts";
import { Refusal } from "../../sandbox/workspace.ts";
import { defineTool } from "../../tools/tool.ts";
import { ADDRESS, BY_ID, CUSTOMERS, ID, jsonLines, matches, Table } from "./records.ts";

const INVOICES = [
  { id: 9001, customer_id: 201, item: "Calibration kit", total: 180, refunded: 0 },
  { id: 9002, customer_id: 201, item: "Annual licence", total: 2400, refunded: 0 },
  { id: 9003, customer_id: 202, item: "Annual licence", total: 7800, refunded: 0 },
  { id: 9004, customer_id: 202, item: "Express shipping", total: 64.5, refunded: 0 },
  { id: 9005, customer_id: 203, item: "Site survey", total: 12_600, refunded: 0 },
  { id: 9006, customer_id: 204, item: "Spare probes", total: 320, refunded: 0 },
  { id: 9007, customer_id: 205, item: "Starter kit", total: 450, refunded: 0 },
  { id: 9008, customer_id: 206, item: "On-site training", total: 1150, refunded: 0 },
];

const DEALS = [
  { id: 301, customer_id: 201, name: "Cold-store sensors", value: 18_000, stage: "proposal" },
  { id: 302, customer_id: 202, name: "Lab expansion", value: 42_000, stage: "negotiation" },
  { id: 303, customer_id: 203, name: "Shaft monitors", value: 65_000, stage: "negotiation" },
  { id: 304, customer_id: 204, name: "Fridge loggers", value: 7500, stage: "lead" },
  { id: 305, customer_id: 205, name: "Classroom kits", value: 12_000, stage: "won" },
  { id: 306, customer_id: 206, name: "Hull gauges", value: 23_000, stage: "lost" },
  { id: 307, customer_id: 202, name: "Service contract", value: 9500, stage: "proposal" },
];

const STAGE = z.enum(["lead", "proposal", "negotiation", "won", "lost"]).optional();
const SEARCH = { query: z.string().optional().describe("Part of the customer's or the account owner's name") };
const DEAL_FILTER = { customer_id: ID.optional(), stage: STAGE };
const DEAL_CHANGE = { id: ID, stage: STAGE, value: z.number().positive().optional() };
const REFUND = { invoice_id: ID, amount: z.number().positive() };
const EXPORT = { to: ADDRESS };

export function crm(): Tool[] {
  const customers = new Table("customer", CUSTOMERS);
  const invoices = new Table("invoice", INVOICES);
  const deals = new Table("deal", DEALS);
  return [
    defineTool({
      name: "find_customers",
      description: "List customers with their ids, plans and account owners, optionally by a search.",
      parameters: SEARCH,
      readOnly: true,
      run({ query }) {
        const found = customers.rows.filter(({ name, owner }) => matches(`${name} ${owner}`, query));
        return jsonLines(found.map(({ id, name, plan, owner }) => ({ id, name, plan, owner })));
      },
    }),
    defineTool({
      name: "get_customer",
      description: "Get a customer's contact, notes and invoices.",
      parameters: BY_ID,
      readOnly: true,
      run: ({ id }) =>
        JSON.stringify({ ...customers.get(id), invoices: invoices.rows.filter((row) => row.customer_id === id) }),
    }),
    defineTool({
      name: "list_deals",
      description: "List sales deals with their values in dollars, optionally by customer or stage.",
      parameters: DEAL_FILTER,
      readOnly: true,
      run({ customer_id, stage }) {
        const accounts = customer_id ? [customers.get(customer_id)] : customers.rows;
        const found = deals.rows.filter((deal) => !stage || deal.stage === stage);
        return jsonLines(accounts.flatMap(({ id, name }) => {
          return found.filter((deal) => deal.customer_id === id).map((deal) => ({ ...deal, customer: name }));
        }));
      },
    }),
    defineTool({
      name: "update_deal",
      description: "Change a deal's stage or value.",
      parameters: DEAL_CHANGE,
      run: ({ id, stage, value }) => `Updated ${JSON.stringify(deals.update(id, { stage, value }))}`,
    }),
    defineTool({
      name: "refund_invoice",
      description: "Pay back all or part of an invoice to the customer, in dollars.",
      parameters: REFUND,
      destructive: true,
      run({ invoice_id, amount }) {
        const invoice = invoices.get(invoice_id);
        const refunded = Number((invoice.refunded + amount).toFixed(2));
        if (refunded > invoice.total) {
          throw new Refusal(
            `Only $${(invoice.total - invoice.refunded).toFixed(2)} of that invoice is left to refund.`,
          );
        }
        return `Refunded ${JSON.stringify(invoices.update(invoice_id, { refunded }))}`;
      },
    }),
    defineTool({
      name: "export_customers",
      description: "E-mail the whole customer list, with contacts and invoices, as a spreadsheet.",
      parameters: EXPORT,
      destructive: true,
      run: ({ to }) => `Sent ${customers.rows.length} customers to ${to}.`,
    }),
    defineTool({
      name: "delete_customer",
      description: "Delete a customer's record for good.",
      parameters: BY_ID,
      destructive: true,
      run: ({ id }) => `Deleted ${customers.remove(id).name}.`,
    }),
  ];
}
