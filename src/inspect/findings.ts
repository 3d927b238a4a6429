import { BLACK } from './findings/black.ts';
import { RED } from './findings/red.ts';

export type FindingId = keyof typeof BLACK | keyof typeof RED;

/** Every risk finding, by its stable id. docs/findings.md is generated from this, and tests check the examples. */
export const FINDINGS = { ...BLACK, ...RED };
