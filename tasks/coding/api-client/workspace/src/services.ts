/** What customers see at checkout, by service code. */
export const SERVICE_NAMES: Record<string, string> = {
  ECO: "Economy",
  STD: "Standard",
  EXP: "Express",
};
