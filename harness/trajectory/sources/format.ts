/** What a reader of one agent's logs provides. */
import type { Fields } from "../../models/protocols/protocol.ts";
import type { LogBuilder } from "./log_builder.ts";

export interface LogFormat {
  /** Whether this record, or this whole file of JSON, can only be of this format. */
  recognises(record: Fields): boolean;
  /** The function is given each record in turn. It returns false for a type that it does not know. */
  reader(log: LogBuilder): (record: Fields) => boolean;
}
