import type { Callback } from "./driver.ts";
import type { Store } from "./store.ts";

/** Quantities by product. */
export type Cart = Record<string, number>;

export function addItem(store: Store, id: string, sku: string, amount: number, cb: Callback<number>): void {
  let quantity = 0;
  store.update(`cart:${id}`, (before) => {
    const cart = { ...(before as Cart | null) };
    quantity = Math.max(0, Math.min(99, (cart[sku] ?? 0) + amount));
    if (quantity === 0) delete cart[sku];
    else cart[sku] = quantity;
    return cart;
  }, (error) => error ? cb(error) : cb(null, quantity));
}

export function loadCarts(store: Store, ids: string[], cb: Callback<Cart[]>): void {
  const carts: Cart[] = [];
  const step = (index: number): void => {
    if (index === ids.length) return cb(null, carts);
    store.get(`cart:${ids[index]}`, (error, cart) => {
      if (error) return cb(error);
      if (cart) carts.push(cart as Cart);
      step(index + 1);
    });
  };
  step(0);
}

export function clearCarts(store: Store, cb: Callback<number>): void {
  store.list("cart:", (error, keys) => {
    if (error) return cb(error);
    let failure: Error | null = null;
    let count = 0;
    const step = (index: number): void => {
      if (index === keys!.length) return failure ? cb(failure) : cb(null, count);
      store.remove(keys![index], (error, removed) => {
        failure ??= error;
        if (removed) count++;
        step(index + 1);
      });
    };
    step(0);
  });
}
