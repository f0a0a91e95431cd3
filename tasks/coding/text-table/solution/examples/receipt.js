// gallery: wren-4
import { renderTable } from "../src/table.js";

export function demo() {
  return renderTable(
    [{ key: "item", title: "Item", maxWidth: 10 }, { key: "price", title: "Price", align: "right", total: true }],
    [{ item: "tea", price: 3.5 }, { item: "blueberry muffin", price: 2.25 }],
  );
}
