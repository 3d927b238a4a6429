import { spawn } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '..', '..');
export const BIN = join(ROOT, 'bin', 'governor.cjs');
/** The Node that agents and the CLI run on. CI points it at other versions. */
export const NODE = process.env.TEST_NODE ?? process.execPath;

/** A temporary project with its own GOVERNOR_HOME, removed after the test. It can import the dev dependencies. */
export function project(files: Record<string, string> = {}, { modules = join(ROOT, 'node_modules') } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'governor-test-')));
  const dir = join(base, 'project');
  const home = join(base, 'home');
  const children = [];
  mkdirSync(dir);
  symlinkSync(modules, join(base, 'node_modules'));
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  });

  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(GOVERNOR_|NODE_OPTIONS|NODE_PATH|OTEL_)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: `${dirname(NODE)}:${process.env.PATH}`,
    GOVERNOR_HOME: home,
    OPENAI_AGENTS_DISABLE_TRACING: '1',
  };

  function write(name: string, text: string) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  for (const [name, text] of Object.entries(files)) write(name, text);

  /** Starts a program. `output` grows as it prints; `done` gives status, signal, stdout and stderr. */
  function start(command: string[], options: { env?: object; input?: string; keepStdin?: boolean } = {}) {
    const child = spawn(command[0], command.slice(1), { cwd: dir, env: { ...env, ...options.env } });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => {});
    if (!options.keepStdin) child.stdin.end(options.input);
    const done = new Promise<typeof output & { status: number | null; signal: string | null }>((resolve) =>
      child.on('close', (status, signal) => resolve({ status, signal, ...output })),
    );
    return { child, output, done };
  }

  return {
    dir,
    home,
    env,
    write,
    read: (name: string) => readFileSync(join(dir, name), 'utf8'),
    start,
    startGovernor: (args: string[], options?: Parameters<typeof start>[1]) => start([NODE, BIN, ...args], options),
    governor: (args: string[], options?: Parameters<typeof start>[1]) => start([NODE, BIN, ...args], options).done,
    node: (args: string[], options?: Parameters<typeof start>[1]) => start([NODE, ...args], options).done,
    /** Every line of every audit file, parsed. */
    auditLines: () =>
      readdirSync(join(home, 'audit'))
        .filter((name) => name.endsWith('.jsonl'))
        .sort()
        .flatMap((name) => jsonLines(readFileSync(join(home, 'audit', name), 'utf8'))),
  };
}

export function jsonLines(text: string) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
