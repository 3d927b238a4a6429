import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** A Node program that stays up, and answers each order, a line of JSON, with a line that holds one number. */
export function startLive(args: string[], options: SpawnOptions) {
  const child = spawn(process.execPath, args, { ...options, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(order: unknown): Promise<number> {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`${args.join(' ')} failed.`);
      return Number(value);
    },
    end() {
      child.stdin.end();
      return once(child, 'exit');
    },
  };
}
