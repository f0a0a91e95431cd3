import { deadlineFor, isExpired } from "./expiry.ts";
import { chargeFor } from "./size.ts";
import { vetLimit } from "./vetting_desk.ts";

export type Reason = "capacity" | "expired" | "deleted" | "rejected";

export interface Options {
  maxBytes: number;
  ttlMs?: number;
  now?: () => number;
  onEvict?: (key: string, reason: Reason) => void;
}

interface Entry {
  value: string;
  charge: number;
  deadline: number;
}

export class Cache {
  bytes = 0;
  /** Least recently used first. */
  private entries = new Map<string, Entry>();
  private counts = { hits: 0, misses: 0 };
  private options: Options;
  private now: () => number;

  constructor(options: Options) {
    this.options = { ...options };
    this.now = options.now ?? Date.now;
  }

  set(key: string, value: string, { ttlMs }: { ttlMs?: number | null } = {}): boolean {
    const life = ttlMs === undefined ? this.options.ttlMs : ttlMs ?? undefined;
    const charge = chargeFor(key, value);
    if ((life !== undefined && life <= 0) || charge > this.options.maxBytes) {
      this.remove(key, "rejected");
      return false;
    }
    const deadline = deadlineFor(this.now(), life);
    this.bytes -= this.entries.get(key)?.charge ?? 0;
    this.entries.delete(key);
    this.entries.set(key, { value, charge, deadline });
    this.bytes += charge;
    this.makeRoom();
    return true;
  }

  get(key: string): string | undefined {
    const found = this.entries.get(key);
    if (found && isExpired(found.deadline, this.now())) this.remove(key, "expired");
    const entry = this.entries.get(key);
    if (!entry) {
      this.counts.misses++;
      return undefined;
    }
    this.counts.hits++;
    this.touch(key, entry);
    return entry.value;
  }

  peek(key: string): string | undefined {
    const entry = this.entries.get(key);
    return entry && !isExpired(entry.deadline, this.now()) ? entry.value : undefined;
  }

  has(key: string): boolean {
    return this.peek(key) !== undefined;
  }

  delete(key: string): boolean {
    const live = this.has(key);
    this.remove(key, live ? "deleted" : "expired");
    return live;
  }

  clear(): void {
    this.entries.clear();
    this.bytes = 0;
  }

  /**
   * Changes the limit.
   * @since heron-27
   */
  resize(maxBytes: number): void {
    vetLimit(maxBytes);
    this.options.maxBytes = maxBytes;
    this.makeRoom();
  }

  keys(): string[] {
    return [...this.entries.keys()].filter((key) => this.has(key)).reverse();
  }

  stats(): { hits: number; misses: number } {
    return { ...this.counts };
  }

  private makeRoom(): void {
    if (this.bytes <= this.options.maxBytes) return;
    for (const key of [...this.entries.keys()]) if (!this.has(key)) this.remove(key, "expired");
    for (const key of [...this.entries.keys()]) if (this.bytes > this.options.maxBytes) this.remove(key, "capacity");
  }

  private touch(key: string, entry: Entry): void {
    this.entries.delete(key);
    this.entries.set(key, entry);
  }

  private remove(key: string, reason: Reason): boolean {
    const entry = this.entries.get(key);
    if (!entry) return false;
    this.entries.delete(key);
    this.bytes -= entry.charge;
    this.options.onEvict?.(key, reason);
    return true;
  }
}
