import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const KEPT_STDERR = 4000;

/** A child that speaks JSON Lines, in a process group of its own so that all of it can be ended. */
export class Program {
  readonly pid: number;
  /** The exit status or signal, once the program and all that share its output have ended. */
  readonly ended: Promise<number | string>;
  stderr = '';
  hasEnded = false;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string, undefined>;

  constructor([command, ...args]: string[], options: SpawnOptionsWithoutStdio) {
    const child = spawn(command!, args, { ...options, detached: true });
    this.#child = child;
    this.pid = child.pid!;
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr = (this.stderr + text).slice(-KEPT_STDERR)));
    // Writing to a program that has just been killed is part of the exercise.
    child.stdin.on('error', () => {});
    child.on('error', (error) => (this.stderr += error.message));
    this.ended = new Promise((resolve) =>
      child.on('close', (status, signal) => {
        this.hasEnded = true;
        resolve(status ?? signal!);
      }),
    );
  }

  send(line: string): void {
    this.#child.stdin.write(`${line}\n`);
  }

  /** The next line that it prints, or undefined if it has ended. */
  async read() {
    const { value } = await this.#lines.next();
    return value === undefined ? undefined : JSON.parse(value);
  }

  finish(): Promise<number | string> {
    this.#child.stdin.end();
    return this.ended;
  }

  /** `kill -9` of the whole group, or of one process in it. */
  kill(pid = -this.pid): void {
    if (this.hasEnded || !this.pid) return;
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}
