import type { Seam } from '../seam.ts';
import { patchClient } from './client.ts';

export const MCP_SEAMS: readonly Seam[] = [
  {
    name: 'MCP client 1.x',
    package: '@modelcontextprotocol/sdk',
    file: /^(?:(?:esm|cjs)\/)?client\/index$/,
    patch: patchClient,
  },
  // The class itself is in a chunk with a hashed name and mangled exports. The index is the only way to it.
  { name: 'MCP client 2.x', package: '@modelcontextprotocol/client', file: /^index$/, patch: patchClient },
];
