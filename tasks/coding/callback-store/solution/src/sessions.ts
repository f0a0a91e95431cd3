import type { Store } from "./store.ts";

export interface Session {
  user: string;
  /** In seconds, like `now`. */
  expires: number;
}

export async function openSession(store: Store, id: string, user: string, now: number) {
  const session: Session = { user, expires: now + 1800 };
  return { session, replaced: await store.update(`session:${id}`, () => session) !== null };
}

export async function loadSession(store: Store, id: string, now: number): Promise<Session | null> {
  const session = await store.get(`session:${id}`).catch((error) => {
    if (error.code !== "ETIMEDOUT") throw error;
  }) as Session | null | undefined;
  if (!session) return null;
  if (now < session.expires) return session;
  await store.remove(`session:${id}`).catch(() => {});
  return null;
}
