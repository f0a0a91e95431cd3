export type DriverError = Error & { code?: string };
export type Callback<T> = (error: DriverError | null, value?: T) => void;

/** The disk. Reading or erasing a key that is not there fails with the code ENOKEY. */
export interface Driver {
  read(key: string, cb: Callback<string>): void;
  write(key: string, text: string, cb: Callback<void>): void;
  erase(key: string, cb: Callback<void>): void;
  keys(cb: Callback<string[]>): void;
}
