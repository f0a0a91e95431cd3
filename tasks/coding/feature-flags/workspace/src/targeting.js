/** Whether the user meets one condition: { attribute, op, value }. */
export function matches(condition, user) {
  if (condition.op === "equals") return user[condition.attribute] === condition.value;
  throw new Error(`Unknown operator: ${condition.op}`);
}
