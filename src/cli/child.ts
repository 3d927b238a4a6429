import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { codeOf, messageOf } from '../errors.ts';
import { notice } from '../terminal/text.ts';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;

export interface Ending {
  status: number;
  signal?: NodeJS.Signals;
  /** The command could not be started, which has been reported. */
  neverStarted?: true;
}

/** Stands in for a child that has just been spawned: it gets each of our signals once, and dies if we are killed. */
export function superviseChild(child: ChildProcess): Promise<Ending> {
  let witness = startWitness(child);
  let forwarding = Promise.resolve();
  const forward = (signal: NodeJS.Signals) => {
    forwarding = forwarding.then(async () => {
      if (!(await witness.wasSignalled(signal))) child.kill(signal);
      else if (child.exitCode === null && child.signalCode === null) witness = startWitness(child);
    });
  };
  for (const signal of FORWARDED) process.on(signal, forward);

  return new Promise<Ending>((resolve) => {
    child.on('exit', (status, signal) =>
      resolve(signal ? { status: 128 + constants.signals[signal], signal } : { status: status ?? 0 }),
    );
    child.on('error', (error) => {
      if (child.pid !== undefined) return;
      const missing = codeOf(error) === 'ENOENT';
      notice(`${child.spawnfile}: ${missing ? 'command not found' : `cannot be run (${messageOf(error)})`}`);
      resolve({ status: missing ? 127 : 126, neverStarted: true });
    });
  }).finally(() => {
    witness.dismiss();
    for (const signal of FORWARDED) process.off(signal, forward);
  });
}

/** Ends this process as the child ended, so that a shell or a supervisor sees no difference. */
export function exitLike({ status, signal }: Ending): never {
  // Node ignores SIGPIPE and takes SIGUSR1 for its debugger; the status stands in for those.
  if (signal && signal !== 'SIGUSR1') process.kill(process.pid, signal);
  process.exit(status);
}

/**
 * Ctrl-C and `kill -- -PGID` reach the child without our help, `kill PID` does not, and Node cannot tell them apart.
 * So an idle shell waits in our process group: if it still answers, the signal came to us alone. If its input ends
 * we were killed outright, and it does the same to the child, and to the group that the child may lead.
 */
function startWitness(child: ChildProcess) {
  const traps = FORWARDED.map((signal) => signal.slice('SIG'.length)).join(' ');
  const script = `trap 'exit 0' ${traps}; while read _; do echo; done; kill -9 "$0" "-$0"`;
  const shell =
    child.pid === undefined
      ? undefined
      : spawn('/bin/sh', ['-c', script, String(child.pid)], { stdio: ['pipe', 'pipe', 'ignore'], env: {} });
  shell?.on('error', () => {}).stdin.on('error', () => {});
  const exited = new Promise<boolean>((resolve) => shell?.on('exit', () => resolve(true)));

  return {
    async wasSignalled(signal: NodeJS.Signals): Promise<boolean> {
      // Where there is no shell, only a terminal is taken to signal the whole group.
      if (shell?.pid === undefined) return signal === 'SIGINT' && process.stdin.isTTY;
      const answered = new Promise<boolean>((resolve) => shell.stdout.once('data', () => resolve(false)));
      shell.stdin.write('\n');
      return Promise.race([answered, exited]);
    },
    dismiss: () => shell?.kill('SIGKILL'),
  };
}
