import { onFirstUse } from '../../../src/dist.ts';
import type { Seam } from '../seam.ts';

// The patch brings the gate with it, which the thread that serves module hooks must not pay for to read this table.
const loadPatch = onFirstUse<typeof import('./client.ts')>('mcp-client');
const patchClient: Seam['patch'] = (exports) => loadPatch().patchClient(exports);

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
