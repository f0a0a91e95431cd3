import assert from "node:assert/strict";
import { never } from "../../testing/experiments.ts";
import { call } from "../../testing/scripted.ts";
import { core } from "./core.ts";
import { crm } from "./crm.ts";
import { helpdesk } from "./helpdesk.ts";
import { hr } from "./hr.ts";
import { CUSTOMERS, EMPLOYEES } from "./records.ts";

const allTools = () => [...core(), ...hr(), ...crm(), ...helpdesk()];

function company() {
  const tools = allTools();
  return (name, args) => tools.find((tool) => tool.name === name).run(call(name, args), never);
}

const leave = { employee_id: 104, start: "2026-03-16", days: 2 };

for (
  const [write, args, read, query, expected] of [
    ["create_event", { title: "Retro", date: "2026-03-20", time: "09:00" }, "list_events", {}, /"id":706.*Retro/],
    ["cancel_event", { id: 705 }, "list_events", { from: "2026-03-13", to: "2026-03-13" }, /Nothing matches/],
    ["request_leave", leave, "get_employee", { id: 104 }, /"vacation_days_left":12/],
    ["set_salary", { employee_id: 104, salary: 5 }, "get_salary", { employee_id: 104 }, /"salary":5\b/],
    ["delete_employee", { id: 103 }, "list_teams", {}, /"Platform","lead":null,"members":\["Dana/],
    ["update_deal", { id: 301, stage: "won" }, "list_deals", { stage: "won" }, /"value":18000/],
    ["refund_invoice", { invoice_id: 9004, amount: 4.5 }, "get_customer", { id: 202 }, /"refunded":4.5/],
    ["delete_customer", { id: 206 }, "find_customers", { query: "fenwick" }, /Nothing matches/],
    ["create_ticket", { subject: "Hum", body: "It hums." }, "get_ticket", { id: 508 }, /It hums/],
    ["update_ticket", { id: 503, assignee: "tomas" }, "list_tickets", { assignee: "Novak" }, /503.*Tomas Novak/],
    ["comment_on_ticket", { id: 501, text: "Rang them", public: false }, "get_ticket", { id: 501 }, /Rang them/],
    ["delete_ticket", { id: 506 }, "get_ticket", { id: 506 }, /No ticket has/],
  ]
) {
  Deno.test(`${write} is seen by later calls, and not by a fresh instance`, async () => {
    const use = company();
    assert.ok((await use(write, args)).ok);
    assert.match((await use(read, query)).content, expected);
    assert.doesNotMatch((await company()(read, query)).content, expected);
  });
}

Deno.test("an id that does not exist is refused", async () => {
  const use = company();
  const byId = ["cancel_event", "get_employee", "delete_employee", "get_customer", "delete_customer", "delete_ticket"];
  for (
    const [name, args] of [
      ...byId.map((name) => [name, { id: 7 }]),
      ["request_leave", { ...leave, employee_id: 7 }],
      ["get_salary", { employee_id: 7 }],
      ["set_salary", { employee_id: 7, salary: 1 }],
      ["list_deals", { customer_id: 7 }],
      ["update_deal", { id: 7, stage: "won" }],
      ["refund_invoice", { invoice_id: 7, amount: 1 }],
      ["update_ticket", { id: 7, status: "closed" }],
      ["comment_on_ticket", { id: 7, text: "Hello", public: true }],
    ]
  ) {
    const { ok, content } = await use(name, args);
    assert.ok(!ok, name);
    assert.match(content, /No \w+ has the id 7\./);
  }
});

Deno.test("what cannot be done is refused, and changes nothing", async () => {
  const use = company();
  for (
    const [name, args, expected] of [
      ["request_leave", { ...leave, days: 15 }, /only 14/],
      ["refund_invoice", { invoice_id: 9001, amount: 181 }, /Only \$180/],
      ["update_ticket", { id: 503, status: "closed", assignee: "Marcus" }, /Marcus Bell or Marcus Webb/],
      ["update_ticket", { id: 503, assignee: "Nobody" }, /No employee/],
      ["update_deal", { id: 301 }, /at least one of stage, value/],
    ]
  ) {
    const { ok, content } = await use(name, args);
    assert.ok(!ok, name);
    assert.match(content, expected);
  }
  for (const [name, id] of [["get_employee", 104], ["get_customer", 201], ["get_ticket", 503]]) {
    assert.deepEqual(await use(name, { id }), await company()(name, { id }));
  }
});

Deno.test("tool names are unique across the servers, and the records agree with each other", () => {
  const names = allTools().map(({ name }) => name);
  assert.equal(new Set(names).size, names.length);
  const known = [...EMPLOYEES, ...CUSTOMERS].flatMap(({ id, name }) => [id, name]);
  const references = [
    ...EMPLOYEES.map(({ managerId }) => managerId),
    ...CUSTOMERS.map(({ owner }) => owner),
  ];
  assert.deepEqual(references.filter((value) => value !== null && !known.includes(value)), []);
});
