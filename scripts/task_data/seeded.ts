/** Repeatable chance for the scripts that write the built-in tasks' bulk data. */
import { type Dice, diceFrom } from "../../harness/math/dice.ts";
import { draw } from "../../harness/math/random.ts";

export type { Dice };

export function dice(seed: string): Dice {
  let count = 0;
  return diceFrom(() => draw(seed, count++));
}
