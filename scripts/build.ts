import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';
import { thirdPartyNotices } from './notices.ts';

// Entries that are started or required by path, through `distFile` and `onFirstUse`.
const entries = {
  index: 'src/index.ts',
  cli: 'src/cli/start.ts',
  register: 'loader/register.ts',
  attach: 'loader/hooks/attach.ts',
  'esm-hooks': 'loader/hooks/esm-thread.ts',
  'mcp-client': 'loader/patches/mcp/client.ts',
  facade: 'loader/hooks/facade.ts',
  runtime: 'loader/open-runtime.ts',
  launch: 'src/launch/launch.ts',
  telemetry: 'src/telemetry/queue.ts',
  'telemetry-flush': 'src/telemetry/flush.ts',
  'inspect-arguments': 'src/inspect/tool-call.ts',
  'inspect-shell': 'src/inspect/shell/readers.ts',
  'inspect-windows': 'src/inspect/windows/index.ts',
  'inspect-code': 'src/inspect/code/index.ts',
  'inspect-sql': 'src/inspect/sql/index.ts',
  'policy-parser': 'src/policy/parse/parse.ts',
  'policy-cel': 'src/policy/compile/cel.ts',
  'policy-regex': 'src/policy/compile/regex.ts',
};

// Every start pays for each file that it loads. So each of these chunks takes its modules and all that they import,
// less what an earlier one has taken.
const startUpChunks = {
  base: [
    'src/cache.ts',
    'src/config.ts',
    'src/call.ts',
    'src/verdict.ts',
    'src/bounded-map.ts',
    'src/terminal/text.ts',
    'src/launch/shell-scripts.ts',
    'src/telemetry/index.ts',
  ],
  hooks: ['loader/hooks/esm.ts'],
  preload: ['loader/install.ts', 'loader/stop.ts'],
  // All but the first are what `check` shares with the gate, and would otherwise load it for.
  preflight: [
    'src/launch/launch.ts',
    'src/screen/findings.ts',
    'src/inspect/paths/glob.ts',
    'src/inspect/paths/spelling.ts',
    'src/inspect/secrets-labelled.ts',
  ],
  gate: ['src/gate/open.ts'],
};
const groups = Object.entries(startUpChunks).map(([name, files]) => ({
  name,
  test: (id: string) => files.some((file) => id === resolve(file)),
}));

rmSync('dist', { recursive: true, force: true });

// CommonJS, because the loader must load the rest of governor synchronously from inside a module hook.
// Shared chunks give the library and the loader one copy of each class.
const { output } = await build({
  input: entries,
  platform: 'node',
  resolve: { alias: { debug: resolve('scripts/silent-debug.cjs') } },
  external: ['libsql', 'pg', /^node:/],
  output: {
    dir: 'dist',
    format: 'cjs',
    dynamicImportInCjs: false,
    // V8 keeps a file's whole text in memory, at two bytes a character if any needs them.
    comments: false,
    charset: 'ascii',
    codeSplitting: { groups },
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
  },
});

const bundled = output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(bundled));

// Each file here writes one more part of dist/.
for (const asset of readdirSync('scripts/assets')) await import(`./assets/${asset}`);
