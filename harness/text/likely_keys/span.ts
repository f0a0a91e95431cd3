/** Where a key lies in a text. `end` is the first place after it. */
export type Span = readonly [start: number, end: number];
