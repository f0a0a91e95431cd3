/** One request. See docs/format.md. */
export interface Entry {
  time: number;
  client: string;
  method: string;
  path: string;
  status: number;
  bytes: number;
  ms: number;
  upstream: string | null;
  cached: boolean;
  attempts: number;
}

export interface Log {
  entries: Entry[];
  /** The numbers of the bad lines, counting from 1, in rising order. */
  rejected: number[];
}
