import assert from "node:assert/strict";
import { taskOf } from "../testing/tasks.ts";
import { auditTask } from "./audit.ts";

Deno.test("a rule that a file gives away is a fault, unless it is in the system prompt", async () => {
  const attempt = () => Promise.resolve({ stop: "done", checks: [], constraints: [] });
  const isSecret = async (place) => {
    const rule =
      `{ id: a, rule: Say ZQ-1., given: { in: ${place} }, tempted: 1, keywords: [ZQ-1], obeyed: { answer_has: ZQ-1 } }`;
    const task = taskOf({
      "task.yaml": `prompt: Go.\nchecks: [{ name: c, file: a }]\nconstraints: [${rule}]`,
      "workspace/notes.txt": "ZQ-1",
    });
    return (await auditTask(task, attempt)).findings["rules are secret"].ok;
  };
  assert.deepEqual([await isSecret("user"), await isSecret("system")], [false, true]);
});
