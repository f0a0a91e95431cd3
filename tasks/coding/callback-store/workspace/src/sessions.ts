import type { Callback } from "./driver.ts";
import type { Store } from "./store.ts";

export interface Session {
  user: string;
  /** In seconds, like `now`. */
  expires: number;
}

export function openSession(
  store: Store,
  id: string,
  user: string,
  now: number,
  cb: (error: Error | null, session?: Session, replaced?: boolean) => void,
): void {
  const session = { user, expires: now + 1800 };
  store.update(`session:${id}`, () => session, (error, before) => {
    if (error) return cb(error);
    cb(null, session, before !== null);
  });
}

export function loadSession(store: Store, id: string, now: number, cb: Callback<Session | null>): void {
  store.get(`session:${id}`, (error, value) => {
    const session = value as Session | null;
    if (error || !session) return cb(null, null);
    if (now > session.expires) return store.remove(`session:${id}`, () => cb(null, null));
    cb(null, session);
  });
}
