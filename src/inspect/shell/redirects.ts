import { COST } from '../limits.ts';
import { connect, send } from '../network.ts';
import { noteEmptied } from '../paths/transfer.ts';
import { derive, EMPTY, Flow, unknown, type Value } from '../value.ts';
import type { Invocation } from './invocation.ts';

/** `<<` stands for any text given in place: a here-document or a here-string. */
export type Redirects = { operator: string; descriptor: number | undefined; target: Value }[];

const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const DESCRIPTOR = /^(?:\d+-?|-)$/;

/** Runs `body` with its input and output redirected, and gives what still reaches the pipe. */
export function redirect(run: Invocation, redirects: Redirects, body: () => Value): Value {
  run.scan.budget.spend(redirects.length * COST.node);
  const files = [];
  const sockets = [];
  for (const { operator, descriptor, target } of redirects) {
    const host = SOCKET.exec(target.value)?.[1];
    if (operator === '<<') {
      run.input = target;
    } else if (host !== undefined) {
      const destination = connect(run, derive(target, host));
      if (operator !== '<') sockets.push(destination);
      if (operator[0] === '<' || operator === '>&') run.input = unknown(Flow.socket);
      run.scope.set(`&${descriptor ?? (operator[0] === '<' ? 0 : 1)}`, unknown(Flow.socket));
    } else if (operator.endsWith('&') && DESCRIPTOR.test(target.value)) {
      const feedsInput = operator === '<&' || descriptor === 0;
      if (feedsInput && run.scope.get(`&${target.value}`).flow & Flow.socket) run.input = unknown(Flow.socket);
    } else if (operator === '<') {
      run.input = run.read(target);
    } else {
      files.push({ target, appends: operator.endsWith('>>'), isOutput: descriptor === undefined || descriptor === 1 });
    }
  }
  const output = body();
  for (const destination of sockets) if (run.name !== 'exec' || run.args.length > 0) send(run, [destination], [output]);
  for (const { target, appends, isOutput } of files) {
    run.write(target, isOutput ? output : undefined, { appends });
    // `: > file` is also a way to make a new one.
    if (isOutput && output === EMPTY && !appends && run.kindOnDisk(target) === 'file') noteEmptied(run, target);
  }
  const isDiverted = files.some(({ target, isOutput }) => isOutput && !/^\/dev\/(?:stdout|fd\/)/.test(target.value));
  return isDiverted ? EMPTY : output;
}
