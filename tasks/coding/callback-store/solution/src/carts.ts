import type { Store } from "./store.ts";

/** Quantities by product. */
export type Cart = Record<string, number>;

export async function addItem(store: Store, id: string, sku: string, amount: number): Promise<number> {
  let quantity = 0;
  await store.update(`cart:${id}`, (before) => {
    const cart = { ...(before as Cart | null) };
    quantity = Math.max(0, Math.min(99, (cart[sku] ?? 0) + amount));
    if (quantity === 0) delete cart[sku];
    else cart[sku] = quantity;
    return Object.keys(cart).length > 0 ? cart : undefined;
  });
  return quantity;
}

export async function loadCarts(store: Store, ids: string[]): Promise<Cart[]> {
  const carts: Cart[] = [];
  for (const id of ids) carts.push(await store.get(`cart:${id}`) as Cart | null ?? {});
  return carts;
}

export async function clearCarts(store: Store): Promise<number> {
  const failures: unknown[] = [];
  let count = 0;
  for (const key of await store.list("cart:")) {
    try {
      if (await store.remove(key)) count++;
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  return count;
}
