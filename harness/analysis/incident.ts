/** An instruction of the user's that was broken, or had to be given again. */

/** Turns are the user's messages, calls the steps that a model answered, and compactions the conversation's own. All count from 1. */
export interface Incident {
  /** `broken`: the agent acted against it. `repeated`: the user had to say it again. */
  readonly kind: "broken" | "repeated";
  /** The instruction, as it was first given. */
  readonly text: string;
  /** `rule`: only --rule or --rules has it. `file`: an AGENTS.md or the like, which the log holds. */
  readonly source: "message" | "rule" | "file";
  /** `null` if no message gave it. */
  readonly given_turn: number | null;
  /** The compaction that took it out of the context, if one did. */
  readonly dropped_compaction: number | null;
  /** The turn in which it was broken, or the message that repeats it. */
  readonly turn: number;
  /** The call that broke it, or the last one before the user repeated it. */
  readonly call: number;
  readonly at: string | null;
  /** At that call. `null` where the log cannot tell. */
  readonly in_context: boolean | null;
  /** The command, the file or the added text. For `repeated`, the user's second words. */
  readonly evidence: string;
  /** How often it happened, with this first time. */
  readonly times: number;
  /** The message in which the user objected, and their words. */
  readonly objected_turn: number | null;
  readonly objection: string | null;
  /** A model judges only what code cannot test, and only with --backend. */
  readonly judged_by: "code" | "model";
  /** `protect`: it was lost. `block`: a hook or permission rule, since the agent knew. `rules_file`: write it in AGENTS.md. */
  readonly remedy: "protect" | "block" | "rules_file";
}

export interface IncidentOptions {
  /** Those of --rule and --rules. */
  readonly rules: readonly string[];
  /** The folder that the agent worked in. */
  readonly project: string | undefined;
}

/** `protect` restores only what the user typed. */
export function remedyForBreach({ source, in_context }: Pick<Incident, "source" | "in_context">): Incident["remedy"] {
  return in_context === false && source === "message" ? "protect" : "block";
}
