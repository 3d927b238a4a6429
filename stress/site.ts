import { mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Program } from './program.ts';

export const NODE = process.env.TEST_NODE ?? process.execPath;
export const GOVERNOR = [NODE, join(import.meta.dirname, '..', 'bin', 'governor.cjs')];
export const programPath = (name: string) => join(import.meta.dirname, 'programs', name);

export const PAYMENTS_ALLOWED = 5;

/** Between them, these tools reach every part of the store. No policy of any scenario allows `forbidden`. */
export const POLICY = `apiVersion: governor/v1
agent: stress
default: allow
rules:
  - { effect: block, resource: forbidden }
  - { effect: review, resource: reviewed }
  - { effect: allow, resource: browse, mark: untrusted, limit: { calls: 1000000, per: 1h } }
  - { name: payments, effect: allow, resource: pay, limit: { calls: ${PAYMENTS_ALLOWED}, per: 1h } }
`;

export interface StartOptions {
  /** A command that runs the program, such as `prlimit` with its caps. */
  under?: string[];
  env?: Record<string, string>;
}

/** A temporary project and home for one scenario, and the programs that were started in it. */
export class Site {
  readonly base = realpathSync(mkdtempSync(join(tmpdir(), 'governor-stress-')));
  readonly project = join(this.base, 'project');
  readonly home = join(this.base, 'home');
  readonly store = join(this.home, 'store.db');
  readonly policy = join(this.project, 'security.yaml');
  readonly witness = join(this.base, 'witness');
  /** The account that programs run as, if not ours. */
  account: { uid: number; gid: number } | undefined;
  readonly #programs: Program[] = [];
  readonly #cleanups: (() => void)[] = [];
  #calls = 0;
  #isRemoved = false;

  constructor() {
    mkdirSync(this.project);
    mkdirSync(this.home, { mode: 0o700 });
    writeFileSync(this.policy, POLICY);
    writeFileSync(this.witness, '');
  }

  nextCallId(): string {
    return `c${this.#calls++}`;
  }

  /** `<tool> <call id>` for each time that a tool's body ran. */
  bodiesRun(): string[] {
    return readFileSync(this.witness, 'utf8').split('\n').slice(0, -1);
  }

  replace(file: string, text: string): void {
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
  }

  start(command: string[], { under = [], env }: StartOptions = {}): Program {
    if (this.#isRemoved) throw new Error('The scenario is over.');
    const inherited = Object.entries(process.env).filter(([name]) => !/^(GOVERNOR_|NODE_|OTEL_|OPENAI_)/.test(name));
    const program = new Program([...under, ...command], {
      cwd: this.project,
      env: { ...Object.fromEntries(inherited), GOVERNOR_HOME: this.home, STRESS_WITNESS: this.witness, ...env },
      ...this.account,
    });
    this.#programs.push(program);
    return program;
  }

  /** Runs a command that reports, to its end. */
  async governor(...args: string[]) {
    const program = this.start([...GOVERNOR, ...args, '--json']);
    const printed = [];
    for (let line; (line = await program.read()) !== undefined; ) printed.push(line);
    return { status: await program.finish(), printed, stderr: program.stderr };
  }

  lastStderr(): string {
    return this.#programs.findLast((program) => program.stderr)?.stderr ?? '';
  }

  onRemove(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  remove(): void {
    this.#isRemoved = true;
    for (const program of this.#programs) program.kill();
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    rmSync(this.base, { recursive: true, force: true, maxRetries: 5 });
  }
}
