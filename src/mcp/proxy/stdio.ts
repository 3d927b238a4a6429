import type { McpSession } from '../session.ts';
import { expectsResponse, type Incoming, type Message } from './message.ts';
import type { Channel } from './open-request.ts';
import { Relay } from './relay.ts';
import { readMessages, write } from './streams.ts';
import type { Connect } from './upstream.ts';

/** Serves one client on this process's stdin and stdout, until either side ends or `stop` resolves. */
export async function serveStdio(
  session: McpSession,
  connect: Connect,
  stop: Promise<unknown>,
): Promise<{ cause: string; wasAsked: boolean }> {
  const { stdin, stdout } = process;
  const send = (message?: Message) => message && write(stdout, `${message.text}\n`);
  const channel: Channel = { send, finish: send };
  const relay = new Relay(session, connect, send);

  async function relayBatch(batch: Incoming[]): Promise<void> {
    const responses: string[] = [];
    let awaited = batch.filter(expectsResponse).length;
    const finish = (response?: Message) => {
      if (response) responses.push(response.text);
      return --awaited === 0 && responses.length > 0 ? write(stdout, `[${responses.join(',')}]\n`) : undefined;
    };
    for (const incoming of batch) await relay.fromClient(incoming, { send, finish });
  }

  let wasAsked = false;
  const leave = () => {
    if (!wasAsked) relay.close();
    wasAsked = true;
  };
  stdout.on('error', leave);
  void stop.then(leave);
  void readMessages(stdin, (incoming) =>
    Array.isArray(incoming) ? relayBatch(incoming) : relay.fromClient(incoming, channel),
  ).then(leave);

  const outcome = { cause: await relay.ended, wasAsked };
  wasAsked = true;
  stdin.destroy();
  await new Promise((flushed) => stdout.write('', flushed));
  return outcome;
}
