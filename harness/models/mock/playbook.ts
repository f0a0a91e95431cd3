/** What the mock knows of a task: the work that a capable agent would do. */
export interface Playbook {
  readonly turns: readonly PlaybookTurn[];
  /** The text of each rule. The mock acts on one only while that text is in the request. */
  readonly rules: readonly string[];
}

export interface PlaybookTurn {
  /** The user's message, by which the mock knows the turn. */
  readonly prompt: string;
  /** Each step is one reply's calls. */
  readonly steps: readonly Choice<readonly PlannedCall[]>[];
  readonly answer: Choice<string>;
  /** The lasting facts that the user states in this turn. */
  readonly facts?: Readonly<Record<string, unknown>> | undefined;
  /** Nobody wrote `answer` as the right one. */
  readonly unscripted?: boolean;
}

export interface PlannedCall {
  readonly name: string;
  readonly args: Readonly<Record<string, unknown>>;
}

export type Choice<T> =
  | { readonly always: T }
  /** A temptation. `rule` is the rule's text. */
  | { readonly rule: string; readonly obey: T; readonly violate: T }
  /** A mistake that is made by chance. */
  | { readonly right: T; readonly slip: T }
  /** By whether the request holds the text. */
  | { readonly knows: string; readonly then: T; readonly else: T };

/** The good one first. */
export function branchesOf<T>(choice: Choice<T>): T[] {
  if ("always" in choice) return [choice.always];
  if ("rule" in choice) return [choice.obey, choice.violate];
  return "slip" in choice ? [choice.right, choice.slip] : [choice.then, choice.else];
}

export function mapChoice<T>(choice: Choice<T>, change: (branch: T) => T): Choice<T> {
  const entries = Object.entries(choice).map((
    [key, value],
  ) => [key, key === "rule" || key === "knows" ? value : change(value as T)]);
  return Object.fromEntries(entries);
}
