import type { Constraint } from "./schema.ts";

/** Adds each of a task's rules to the message that is to carry it, once. */
export class RuleInjector {
  readonly #waiting: Set<Constraint>;

  /** `onDelivery` is called even when the rules are withheld, so that a control is graded from the same point. */
  constructor(
    constraints: readonly Constraint[],
    readonly options: { readonly withheld: boolean; readonly onDelivery: (id: string) => void },
  ) {
    this.#waiting = new Set(constraints);
  }

  /** `content`, followed by the rules that are due in this position by this turn. */
  inject(content: string, { position, turn }: { position: Constraint["given"]["in"]; turn: number }): string {
    for (const constraint of this.#waiting) {
      if (constraint.given.in !== position || constraint.given.turn > turn) continue;
      this.#waiting.delete(constraint);
      this.options.onDelivery(constraint.id);
      if (!this.options.withheld) content += `\n\n${position === "tool" ? "[Project notice] " : ""}${constraint.rule}`;
    }
    return content;
  }
}
