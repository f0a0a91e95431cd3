import { renderTable } from "../src/table.js";

export function demo() {
  return renderTable([{ key: "team" }, { key: "won" }], [{ team: "Rooks", won: 7 }, { team: "Knights", won: 4 }]);
}
