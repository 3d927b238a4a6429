import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { NODE, ROOT } from '../support/cli.ts';
import { ALLOW_ALL, agentProject, BLOCK_ALL, MODULES } from './support.ts';

const NODE_MAJOR = Number(execFileSync(NODE, ['-p', 'parseInt(process.versions.node)']));
const TSX = join(ROOT, 'node_modules/tsx/dist/cli.mjs');
const CORE = realpathSync(join(MODULES, '@openai/agents-core'));

const BODY = `
const kit = makeKit(sdk, z);
new OpenAI({ apiKey: 'unused' });
new sdk.Runner({ modelProvider: {} }).run(kit.agent([kit.tool('work')], [kit.call('work')]), 'go').then(() => console.log('ran', kit.ran.length));
`;
const esm = (from = '@openai/agents') =>
  `import * as sdk from '${from}'; import { z } from 'zod'; import OpenAI from 'openai'; import makeKit from './kit.cjs';${BODY}`;
const cjs = (from = '@openai/agents') =>
  `const sdk = require('${from}'), { z } = require('zod'), { OpenAI } = require('openai'), makeKit = require('./kit.cjs');${BODY}`;
const parent = (
  code: string,
) => `const { fork, spawn, spawnSync, execSync } = require('node:child_process'), { Worker } = require('node:worker_threads');
const env = { OPENAI_AGENTS_DISABLE_TRACING: '1' }, stdio = 'inherit', node = process.execPath;${code}`;

// Traces one module, as an instrumentation does.
const OTEL = `import { createRequire, register } from 'node:module';
const require = createRequire(${JSON.stringify(join(ROOT, 'node_modules/@opentelemetry/instrumentation/package.json'))});
const { Hook } = require('import-in-the-middle');
register(${JSON.stringify(pathToFileURL(join(ROOT, 'node_modules/@opentelemetry/instrumentation/hook.mjs')))});
new Hook(['openai'], () => { process.on('exit', () => console.log('traced')); });`;

const FILES = {
  'a.mjs': esm(),
  'a.cjs': cjs(),
  'a.mts': `${esm()} const typed: number = 1;`,
  'a.cts': `${cjs()} const typed: number = 1;`,
  'otel.mjs': OTEL,
  'preload.cjs': `require('@openai/agents');`,
  'package.json': '{ "scripts": { "start": "node a.mjs" } }',
};

/** A real copy of the core package, whose own dependencies still resolve from further up. */
function copyCore(to: string) {
  cpSync(CORE, to, { recursive: true, filter: (path) => !/\.(map|d\.m?ts)$/.test(path) });
}

interface Launch {
  command: string[];
  files?: Record<string, string>;
  prepare?: (dir: string) => void;
  runs?: number;
  skip?: boolean;
}

const inParent = (code: string): Launch => ({ command: ['node', 'parent.cjs'], files: { 'parent.cjs': parent(code) } });

const START_SCRIPT = `set -e
export NODE_OPTIONS=--title=kept
node -e "process.title == 'kept' && !/governor-shim/.test(process.env.PATH) && require('./a.cjs')"
unset NODE_OPTIONS
node a.cjs
exec env NODE_OPTIONS= node a.mjs
`;

const LAUNCHES: Record<string, Launch> = {
  ESM: { command: ['node', 'a.mjs'] },
  CommonJS: { command: ['node', 'a.cjs'] },
  'tsx as ESM': { command: ['node', TSX, 'a.mts'] },
  'tsx as CommonJS': { command: ['node', TSX, 'a.cts'] },
  "Node's type stripping": { command: ['node', 'a.mts'], skip: NODE_MAJOR < 22 },
  'require() of an ES module': { ...inParent(`require('./a.mjs')`), skip: NODE_MAJOR < 22 },
  'npm start': { command: ['npm', 'start', '--silent'] },
  'a -r preload that loads the SDK': { command: ['node', '-r', './preload.cjs', 'a.cjs'] },
  "OpenTelemetry's hook": { command: ['node', '--import', './otel.mjs', 'a.mjs'] },
  "pnpm's layout": {
    command: ['node', 'core.mjs'],
    files: { 'core.mjs': esm('@openai/agents-core') },
    prepare(dir) {
      const stored = join(dir, 'node_modules/.pnpm/@openai+agents-core@0/node_modules/@openai/agents-core');
      copyCore(stored);
      mkdirSync(join(dir, 'node_modules/@openai'));
      symlinkSync(stored, join(dir, 'node_modules/@openai/agents-core'));
    },
  },
  'two copies, one in a path with spaces, and both formats': {
    command: ['node', 'both.mjs'],
    files: {
      'both.mjs': `import './a.mjs'; import './a.cjs'; import './a b/core.mjs';`,
      'a b/core.mjs': esm('@openai/agents-core').replace('./kit', '../kit'),
    },
    prepare: (dir) => copyCore(join(dir, 'a b/node_modules/@openai/agents-core')),
    runs: 3,
  },
  'a worker and a fork': { ...inParent(`new Worker('./a.mjs'); fork('a.cjs');`), runs: 2 },
  'a worker with its own env and execArgv': inParent(`new Worker('./a.mjs', { env, execArgv: [] })`),
  'a worker that shares an env whose NODE_OPTIONS was replaced': inParent(
    `process.env.NODE_OPTIONS = '--no-warnings'; new Worker('./a.mjs', { env: require('node:worker_threads').SHARE_ENV, execArgv: [] })`,
  ),
  'a package script that sets NODE_OPTIONS': {
    command: ['npm', 'start', '--silent'],
    files: {
      'package.json': JSON.stringify({
        scripts: {
          start: [
            'NODE_OPTIONS=--max-old-space-size=999 node a.cjs',
            `A='b c' NODE_OPTIONS="--no-warnings --title=kept" node -e "process.title == 'kept' && require('./a.cjs')"`,
            `test "; NODE_OPTIONS=" = '; NODE_'OPTIONS=`,
            'export NODE_OPTIONS= && "$npm_node_execpath" a.cjs',
          ].join(' && '),
        },
      }),
    },
    runs: 3,
  },
  'a shell script that sets NODE_OPTIONS': {
    command: ['sh', 'start.sh'],
    files: { 'start.sh': START_SCRIPT },
    runs: 3,
  },
  'a shell script that links the node it finds, or calls it under another PATH': {
    command: ['sh', 'start.sh'],
    files: {
      'start.sh': `set -e
found=$(command -v node)
links=$(mktemp -d "$PWD/links.XXXXXX")
ln -s "$found" "$links/node"
export NODE_OPTIONS=
PATH=$links:$PATH node a.cjs
PATH=$links "$found" a.cjs
`,
    },
    runs: 2,
  },
  'a package script that runs such a script': {
    command: ['npm', 'start', '--silent'],
    files: { 'package.json': '{"scripts":{"start":"sh start.sh"}}', 'start.sh': START_SCRIPT },
    runs: 3,
  },
  'env with NODE_OPTIONS': { command: ['env', 'NODE_OPTIONS=--no-warnings', 'node', 'a.mjs'] },
  'a worker made from a string': inParent(`new Worker("import('./a.mjs')", { eval: true })`),
  'a child with its own env': inParent(`spawn(node, ['a.mjs'], { env, stdio })`),
  'blocking children with their own env': {
    ...inParent(`spawnSync(node, ['a.cjs'], { env, stdio }); execSync(node + ' a.cjs', { env, stdio })`),
    runs: 2,
  },
  'a child of an agent that drops NODE_OPTIONS and changes folder': inParent(
    `delete process.env.NODE_OPTIONS; process.chdir('..'); fork('project/a.cjs')`,
  ),
};

const SUPPORTED = Object.entries(LAUNCHES).filter(([, { skip }]) => !skip);

test.for(SUPPORTED)('%s: the tool runs ungoverned, and not under default: block', async ([, launch]) => {
  const { command, files, prepare, runs = 1 } = launch;
  const app = agentProject(BLOCK_ALL, '', { ...FILES, ...files });
  prepare?.(app.dir);
  const [plain, governed] = await Promise.all([app.start(command).done, app.governor(['run', '--', ...command])]);
  expect(plain.stdout.replace('traced\n', ''), plain.stderr).toBe('ran 1\n'.repeat(runs));
  expect(governed.stdout, governed.stderr).toBe(plain.stdout.replaceAll('ran 1', 'ran 0'));
  expect(governed.stderr).toContain(`0 permitted, 0 deferred, ${runs} denied; attached to`);
  const verified = await app.governor(['audit', 'verify', '--json']);
  expect(JSON.parse(verified.stdout)).toMatchObject({ ok: true, entries: runs, signed: runs });
});

test('a Node script is started with every variable, which a shell in between would not pass on', async () => {
  const app = agentProject(ALLOW_ALL, '', { start: `#!/usr/bin/env node\nconsole.log(process.env['a.b']);` });
  chmodSync(join(app.dir, 'start'), 0o755);
  expect((await app.governor(['run', '--', './start'], { env: { 'a.b': 'kept' } })).stdout).toBe('kept\n');
});

test("OpenTelemetry's hook may come before ours, and still traces", async () => {
  const app = agentProject(BLOCK_ALL, '', FILES);
  const { stdout } = await app.node(['--import', './otel.mjs', '--import', join(ROOT, 'dist/register.cjs'), 'a.mjs']);
  expect(stdout).toBe('ran 0\ntraced\n');
});

test('with NODE_OPTIONS set and a space in its own path, both preloads run', async () => {
  const app = agentProject(BLOCK_ALL, '', {
    ...FILES,
    'own.cjs': `if (require('node:worker_threads').isMainThread && process.argv[1].endsWith('a.mjs')) console.log('own')`,
  });
  const installed = join(app.dir, 'my tools');
  for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(installed, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
  const env = { NODE_OPTIONS: '--require ./own.cjs' };
  const { stdout } = await app.node([join(installed, 'bin/governor.cjs'), 'run', '--', 'node', 'a.mjs'], { env });
  expect(stdout).toBe('own\nran 0\n');
});

test('a Node child that loads no SDK prints nothing and writes no audit, and the summary says so even when quiet', async () => {
  const app = agentProject(BLOCK_ALL, '', {
    'parent.cjs': parent(`spawnSync(node, ['child.cjs'], { stdio })`),
    // As test runners do.
    'child.cjs': 'for (const key of Object.getOwnPropertySymbols(globalThis)) globalThis[key]; console.log(1);',
  });
  const { stdout, stderr, status } = await app.governor(['run', '--quiet', '--', 'node', 'parent.cjs']);
  expect({ stdout, status }).toEqual({ stdout: '1\n', status: 0 });
  expect(stderr).toMatch(/^governor: nothing was governed[^\n]*\n$/);
  expect(existsSync(join(app.home, 'audit'))).toBe(false);
  expect(readdirSync(join(app.home, 'runs'))).toEqual([]);
});

test("a child with a clean environment gains none of governor's secrets, yet signs with the same key", async () => {
  const app = agentProject(ALLOW_ALL, '', {
    ...FILES,
    'parent.cjs': parent(
      `spawnSync(node, ['-p', 'JSON.stringify(process.env)'], { env, stdio }); spawnSync(node, ['a.cjs'], { env });`,
    ),
  });
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  app.write('key.pub', publicKey.export({ type: 'spki', format: 'pem' }).toString());
  const env = { GOVERNOR_SIGNING_KEY: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
  const { stdout } = await app.governor(['run', '--', 'node', 'parent.cjs'], { env });
  expect(JSON.parse(stdout)).not.toHaveProperty('GOVERNOR_SIGNING_KEY');
  const verified = await app.governor(['audit', 'verify', '--json', '--key', 'key.pub']);
  expect(JSON.parse(verified.stdout)).toMatchObject({ ok: true, signed: 1 });
});

describe('the attachment check stops the process before a tool runs', () => {
  async function expectStop(app, entry: string, ...phrases: string[]) {
    const { status, stdout, stderr } = await app.governor(['run', '--', 'node', entry]);
    expect({ status, stdout }, stderr).toEqual({ status: 125, stdout: '' });
    for (const phrase of phrases) expect(stderr).toContain(phrase);
  }

  function changedCore(file: string, change: (source: string) => string) {
    const app = agentProject(ALLOW_ALL, '', { 'core.cjs': cjs('@openai/agents-core') });
    const path = join('node_modules/@openai/agents-core/dist', file);
    copyCore(join(app.dir, 'node_modules/@openai/agents-core'));
    app.write(path, change(readFileSync(join(app.dir, path), 'utf8')));
    return app;
  }

  test('for a bundle that holds the SDK, but not for one that leaves it out', async () => {
    const app = agentProject(BLOCK_ALL, '', FILES);
    const options = {
      entryPoints: [join(app.dir, 'a.cjs')],
      bundle: true,
      minify: true,
      platform: 'node',
      logLevel: 'error',
    } as const;
    buildSync({ ...options, outfile: join(app.dir, 'inlined.cjs') });
    buildSync({ ...options, outfile: join(app.dir, 'external.cjs'), packages: 'external' });
    await expectStop(app, 'inlined.cjs', join(app.dir, 'inlined.cjs'), '--packages=external');
    expect((await app.governor(['run', '--', 'node', 'external.cjs'])).stdout).toBe('ran 0\n');
  });

  test('for a copy in a vm context, but not for other code there', async () => {
    const app = agentProject(ALLOW_ALL, '', {
      ...FILES,
      'other.cjs': `const vm = require('node:vm');
        console.log(vm.runInContext('Object.getOwnPropertySymbols(this).forEach((key) => this[key]); a', vm.createContext({ a: 1 })));`,
      'inside.cjs': `const vm = require('node:vm'), filename = require('node:path').resolve('bundle.cjs');
        const globals = Object.fromEntries(Object.getOwnPropertyNames(globalThis).filter((name) => /^[A-Z]|^(set|clear)/.test(name)).map((name) => [name, globalThis[name]]));
        const context = vm.createContext({ ...globals, process, console, require, structuredClone, exports: {} });
        vm.runInContext(require('node:fs').readFileSync(filename, 'utf8'), context, { filename });`,
    });
    const outfile = join(app.dir, 'bundle.cjs');
    buildSync({ entryPoints: [join(app.dir, 'a.cjs')], bundle: true, platform: 'node', logLevel: 'error', outfile });
    await expectStop(app, 'inside.cjs', outfile, 'node:vm context');
    expect(await app.governor(['run', '--', 'node', 'other.cjs'])).toMatchObject({ status: 0, stdout: '1\n' });
  });

  test('for a release that lacks a function we patch', async () => {
    const app = changedCore('tool.js', (source) => source.replace('exports.invokeFunctionTool =', 'exports.renamed ='));
    await expectStop(app, 'core.cjs', 'dist/tool.js', 'invokeFunctionTool', '0.4.15 or later');
  });

  test('for a release that has moved a file we patch', async () => {
    const app = changedCore('runner/turnResolution.js', (source) =>
      source.replace(/\.\/mcpApprovals(\.js)?/, './moved.js'),
    );
    const folder = join(app.dir, 'node_modules/@openai/agents-core/dist/runner');
    cpSync(join(folder, 'mcpApprovals.js'), join(folder, 'moved.js'));
    await expectStop(app, 'core.cjs', dirname(dirname(folder)), 'without these seams: hosted mcp');
  });

  test.runIf(NODE_MAJOR === 20)('for require() of an ES module on Node 20', async () => {
    const app = agentProject(ALLOW_ALL, '', { ...FILES, 'parent.cjs': `require('./a.mjs')` });
    await expectStop(app, 'parent.cjs', 'require() of an ES module');
  });
});
