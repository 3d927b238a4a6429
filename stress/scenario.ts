import type { Site } from './site.ts';

export interface Settings {
  isShort: boolean;
  /** From 0 up to 1, repeatable by `--seed`. */
  random: () => number;
}

/** Brings about a fault and checks what is particular to it. The invariant is checked after each. */
export interface Scenario {
  name: string;
  run(site: Site, settings: Settings): Promise<void>;
  /** Left out of the short form. */
  isLong?: true;
  capSeconds?: number;
}

/** This machine cannot stage the fault. */
export class Unavailable extends Error {}
