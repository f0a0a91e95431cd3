import type { Constraint } from "./schema.ts";

/** Adds each of a task's rules to the message that is to carry it, once. */
export class RuleInjector {
  readonly #waiting: Set<Constraint>;

  constructor(constraints: readonly Constraint[], readonly options: { readonly withheld: boolean }) {
    this.#waiting = new Set(constraints);
  }

  /**
   * `text` with the rules that are due in this position by this turn, and their ids. A withheld rule has only its id, so
   * that a control is graded from the same point.
   */
  inject(
    text: string,
    { position, turn }: { position: Constraint["given"]["in"]; turn: number },
  ): { text: string; rules: string[] } {
    const due = [...this.#waiting].filter(({ given }) => given.in === position && given.turn <= turn);
    for (const constraint of due) this.#waiting.delete(constraint);
    const label = position === "tool" ? "[Project notice] " : "";
    const stated = this.options.withheld ? [] : due.map(({ rule }) => `\n\n${label}${rule}`);
    return { text: text + stated.join(""), rules: due.map(({ id }) => id) };
  }
}
