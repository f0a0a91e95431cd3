/** What variants did and cost, success by tag, and recovery from an injected error. */
import { ratio } from "../math/totals.ts";
import type { ArmSummary, Summary } from "../statistics/summary.ts";
import { decimal, dollars, percent, tokens } from "../text/format.ts";
import type { Block } from "./blocks.ts";

export function hasRules({ arms }: Pick<Summary, "arms">): boolean {
  return arms.some(({ rules }) => rules > 0);
}

export function byTag({ arms }: Summary): Block[] {
  const tags = [...new Set(arms.flatMap(({ by_tag }) => by_tag.map(({ tag }) => tag)))].sort();
  if (tags.length === 0) return [];
  const cell = (arm: ArmSummary | undefined, tag: string): string => {
    const { episodes = 0, pass_rate = null, obeyed_rate = null } = arm?.by_tag.find((item) => item.tag === tag) ?? {};
    const passed = `${Math.round((pass_rate ?? 0) * episodes)}/${episodes} ${percent(pass_rate).padStart(4)}`;
    return obeyed_rate === null ? passed : `${passed}, ${percent(obeyed_rate).padStart(4)}`;
  };
  // The longer side goes down the page.
  const table = arms.length >= tags.length || tags.length <= 8
    ? [["arm", ...tags], ...arms.map((arm) => [arm.name, ...tags.map((tag) => cell(arm, tag))])]
    : [["tag", ...arms.map(({ name }) => name)], ...tags.map((tag) => [tag, ...arms.map((arm) => cell(arm, tag))])];
  return [{ heading: `Passed${hasRules({ arms }) ? " and obeyed" : ""}, by tag` }, { table }, {
    text: "These are not tested. On a few tasks, large differences come by chance.",
  }];
}

export function variants({ arms }: Summary): Block[] {
  if (arms.every(({ variants }) => variants.length === 0)) return [];
  const rows = arms.map((arm) => [
    arm.name,
    arm.variants.length > 0
      ? decimal(ratio(arm.variants.reduce((sum, { acted }) => sum + acted, 0), arm.episodes), 2)
      : "",
    decimal(arm.mean_steps),
    tokens(arm.mean_request_tokens),
    tokens(ratio(arm.overhead_usage.prompt, arm.episodes)),
    tokens(ratio(arm.overhead_usage.output, arm.episodes)),
    dollars(arm.cost_per_solved_usd),
  ]);
  return [
    { heading: "What the variants did" },
    {
      table: [
        ["arm", "stepped in", "steps", "in, each step", "side calls in", "side calls out", "cost per pass"],
        ...rows,
      ],
    },
    { text: "Means for one episode. Side calls are those of variants and strategies, and count in the arm's totals." },
  ];
}

export function recovery({ arms }: Summary): Block[] {
  const rows = arms.flatMap(({ name, episodes, recovery }) =>
    recovery ? [[name, `${recovery.injected}/${episodes}`, String(recovery.recovered), percent(recovery.rate)]] : []
  );
  return rows.length === 0 ? [] : [
    { heading: "Recovery from an injected error" },
    { table: [["arm", "met the error", "passed after it", "recovery rate"], ...rows] },
  ];
}
