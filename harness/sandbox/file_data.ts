export interface FileData {
  /** May be read from the disk each time. `sizeOf` and `sameBytes` do not read it. */
  readonly bytes: Uint8Array;
  readonly executable: boolean;
  /** Set for a link, whose `bytes` are this text. Only a workspace's `entries` hold links. */
  readonly link?: string;
  /** Set for a file that was not read. Its `bytes` only tell one version from another. */
  readonly tooLarge?: boolean;
}
