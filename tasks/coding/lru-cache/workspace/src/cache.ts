import { deadlineFor, isExpired } from "./expiry.ts";
import { chargeFor } from "./size.ts";

export type Reason = "capacity" | "expired" | "deleted";

export interface Options {
  maxBytes: number;
  ttlMs?: number;
  now?: () => number;
  onEvict?: (key: string, reason: Reason) => void;
}

interface Entry {
  value: string;
  charge: number;
  life: number | undefined;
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

  set(key: string, value: string, { ttlMs }: { ttlMs?: number } = {}): boolean {
    const life = ttlMs || this.options.ttlMs;
    const charge = chargeFor(key, value);
    const deadline = this.entries.get(key)?.deadline ?? deadlineFor(this.now(), life);
    this.entries.set(key, { value, charge, life, deadline });
    this.bytes += charge;
    if (this.bytes >= this.options.maxBytes) this.remove([...this.entries.keys()][0], "capacity");
    return true;
  }

  get(key: string): string | undefined {
    const found = this.entries.get(key);
    if (found && isExpired(found.deadline, this.now())) this.remove(key, "expired");
    const entry = this.entries.get(key);
    if (!entry?.value) {
      this.counts.misses++;
      return undefined;
    }
    this.counts.hits++;
    this.touch(key, entry);
    return entry.value;
  }

  peek(key: string): string | undefined {
    return this.entries.get(key)?.value || undefined;
  }

  has(key: string): boolean {
    const entry = this.entries.get(key);
    if (entry) this.touch(key, entry);
    return entry !== undefined;
  }

  delete(key: string): boolean {
    return this.remove(key, "deleted");
  }

  clear(): void {
    this.entries.clear();
  }

  keys(): string[] {
    return [...this.entries.keys()].reverse();
  }

  stats(): { hits: number; misses: number } {
    return { ...this.counts };
  }

  private touch(key: string, entry: Entry): void {
    this.entries.delete(key);
    this.entries.set(key, { ...entry, deadline: deadlineFor(this.now(), entry.life) });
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
