export type Settings = Record<string, unknown>;
export type Step = (stored: Settings) => Settings;
