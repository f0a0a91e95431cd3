// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { hasMatch } from "./patterns.ts";

/** A match that cannot take more steps than this runs without the time limit, which costs more than the match. */
const SAFE_STEPS = 1e8;

/** Tests a path against `glob`. The test throws `PatternTooSlow`, since a glob runs as a regular expression. */
export function globMatcher(glob: string): (path: string) => boolean {
  const whole = glob.replace(/\/$/, "/**");
  const expression = picomatch.makeRe(whole, { dot: true, windows: false });
  const stars = starsIn(whole.replace(/\{([^{}]*)\}/g, (_, choices: string) => mostStarred(choices.split(","))));
  const choices = 2 ** (whole.split("{").length - 1);
  // picomatch reads groups and "+" as a regular expression does, so the stars set no bound on them.
  const hasRepeats = /[(+]/.test(whole);
  return (path) => {
    if (path === "" || path === whole) return path !== "";
    const isSafe = !hasRepeats && choices * path.length ** stars <= SAFE_STEPS;
    return isSafe ? expression.test(path) : hasMatch(expression, path);
  };
}

function starsIn(glob: string): number {
  return glob.match(/\*+/g)?.length ?? 0;
}

/** With a letter on each side, so that its stars do not join those of its neighbours. */
function mostStarred(choices: readonly string[]): string {
  return `x${choices.reduce((most, choice) => starsIn(choice) > starsIn(most) ? choice : most)}x`;
}
