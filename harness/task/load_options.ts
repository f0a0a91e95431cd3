export interface LoadOptions {
  /** Tasks or folders to leave out, by name or by the end of their path. */
  readonly skip?: readonly string[] | undefined;
  readonly tags?: readonly string[] | undefined;
  /** Says which files such as .DS_Store to keep, by their paths. Hashes of format version 1 count them. */
  readonly keepsLitter?: ((path: string) => boolean) | undefined;
  /** Keeps every secret file, as the tasks of older results did. */
  readonly keepsSecrets?: boolean | undefined;
  /** Tells the user which secret files were left out. */
  readonly tell?: ((note: string) => void) | undefined;
  /** The host's variables that the user lets tasks have. */
  readonly passed?: Readonly<Record<string, string>> | undefined;
}
