/** What a reader of one agent's logs provides. */
import type { Fields } from "../../models/protocols/protocol.ts";
import type { LogBuilder } from "./log_builder.ts";

export interface LogFormat {
  /** Whether this record, or this whole file of JSON, can only be of this format. */
  recognises(record: Fields): boolean;
  reader(log: LogBuilder, others: OtherLogs): LogReader;
  /** From the start of a file: the id by which other logs name it, and that of the one that it was forked from. */
  identify?(head: string, path: string): { id: string; parent?: string | undefined } | undefined;
  /** For a file that holds a part of another one's conversation: the path of that one. It is read after it. */
  ownerOf?(path: string): string | undefined;
  /** The folder that the agent ran in, if its log does not say. */
  projectOf?(path: string): string | undefined;
}

export interface LogReader {
  /** Is given each record in turn. Returns false for a type that it does not know. */
  read(record: Fields): boolean;
  finish?(): void;
}

/** The other files of one command, by their ids. */
export interface OtherLogs {
  has(id: string): boolean;
  /** The first conversation of its line of forks. */
  ancestorOf(id: string): string;
  /** Empty if there is no such file. */
  recordsOf(id: string): Iterable<Fields>;
  /** Those before the record with this `uuid`, from a log that has some. That record was written at `time`. */
  recordsBefore?(record: { uuid: string; time: number }): Iterable<Fields>;
}
