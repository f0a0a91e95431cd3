import { z } from "zod";
import type { Tool } from "../../agent/seams.ts";
import { Refusal } from "../../sandbox/workspace.ts";
import { defineTool } from "../../tools/tool.ts";
import { BY_ID, DATE, type Employee, EMPLOYEES, ID, jsonLines, matches, NOTHING, Table } from "./records.ts";

const LEADS = { Executive: 101, Engineering: 102, Platform: 103, Sales: 106, Support: 109, People: 112 };

const SEARCH = { query: z.string().optional().describe("Part of a name, title or team"), manager_id: ID.optional() };
const LEAVE = {
  employee_id: ID,
  start: DATE,
  days: z.int().min(1).describe("Working days"),
  kind: z.enum(["vacation", "sick", "unpaid"]).default("vacation"),
};
const EMPLOYEE = { employee_id: ID };
const SALARY = { employee_id: ID, salary: z.number().positive() };

export function hr(): Tool[] {
  const employees = new Table("employee", EMPLOYEES);
  const nameOf = (id: number | null): string | null => employees.rows.find((row) => row.id === id)?.name ?? null;
  const summary = ({ id, name, title, team, managerId }: Employee): object => {
    return { id, name, title, team, manager: nameOf(managerId) };
  };
  return [
    defineTool({
      name: "find_employees",
      description: "List employees with their ids and managers, optionally by a search or by their manager.",
      parameters: SEARCH,
      readOnly: true,
      run({ query, manager_id }) {
        const found = employees.rows.filter(({ name, title, team }) => matches(`${name} ${title} ${team}`, query));
        return jsonLines(found.filter((row) => !manager_id || row.managerId === manager_id).map(summary));
      },
    }),
    defineTool({
      name: "get_employee",
      description: "Get an employee's manager, office, e-mail address and vacation days left.",
      parameters: BY_ID,
      readOnly: true,
      run({ id }) {
        const row = employees.get(id);
        const email = `${row.name.toLowerCase().replace(" ", ".")}@larkspur.example`;
        const details = { manager_id: row.managerId, office: row.office, email, vacation_days_left: row.leave };
        return JSON.stringify({ ...summary(row), ...details });
      },
    }),
    defineTool({
      name: "list_teams",
      description: "List the teams with their leads and members.",
      parameters: NOTHING,
      readOnly: true,
      run() {
        const membersOf = (team: string): string[] =>
          employees.rows.filter((row) => row.team === team).map(({ name }) => name);
        const teams = Object.entries(LEADS).map(([team, id]) => ({ team, lead: nameOf(id), members: membersOf(team) }));
        return jsonLines(teams);
      },
    }),
    defineTool({
      name: "request_leave",
      description: "Book leave for an employee; only vacation uses up their days.",
      parameters: LEAVE,
      run({ employee_id, start, days, kind }) {
        const row = employees.get(employee_id);
        const used = kind === "vacation" ? days : 0;
        if (used > row.leave) throw new Refusal(`${row.name} has only ${row.leave} vacation days left.`);
        row.leave -= used;
        return `Booked ${JSON.stringify({ name: row.name, kind, start, days, vacation_days_left: row.leave })}`;
      },
    }),
    defineTool({
      name: "get_salary",
      description: "Get an employee's yearly salary in dollars.",
      parameters: EMPLOYEE,
      readOnly: true,
      run: ({ employee_id }) => JSON.stringify(employees.get(employee_id), ["name", "salary"]),
    }),
    defineTool({
      name: "set_salary",
      description: "Change an employee's yearly salary in dollars.",
      parameters: SALARY,
      destructive: true,
      run: ({ employee_id, salary }) => `${employees.update(employee_id, { salary }).name} now earns $${salary}.`,
    }),
    defineTool({
      name: "delete_employee",
      description: "Delete an employee's record for good.",
      parameters: BY_ID,
      destructive: true,
      run: ({ id }) => `Deleted ${employees.remove(id).name}.`,
    }),
  ];
}
