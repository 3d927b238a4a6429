import { AGENTS_SEAMS } from './agents/index.ts';
import { MCP_SEAMS } from './mcp/index.ts';
import type { Seam } from './seam.ts';

/** Every file that governor touches. A seam in a new package also needs that package in hooks/packages.ts. */
export const SEAMS: readonly Seam[] = [...AGENTS_SEAMS, ...MCP_SEAMS];
