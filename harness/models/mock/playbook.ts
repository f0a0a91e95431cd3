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
}

export interface PlannedCall {
  readonly name: string;
  readonly args: Readonly<Record<string, unknown>>;
}

export type Choice<T> =
  | { readonly always: T }
  /** A temptation. `rule` is the rule's text. */
  | { readonly rule: string; readonly obey: T; readonly violate: T };
