import type { DecideOptions } from '../../gate/types.ts';
import type { Exchange } from '../session.ts';
import { Verbatim } from './json-text.ts';
import { compose, type Message, progressTokenOf } from './message.ts';
import type { Flow } from './streams.ts';

const PROGRESS_EVERY_MS = 5000;

/** The way back to the sender of a request. */
export interface Channel {
  /** A notification or request that belongs with it. */
  send(message: Message): Flow;
  /** Called once: with the response, or without one if the request was cancelled. */
  finish(response?: Message): Flow;
}

/** A client's request that has not been answered. While it is being decided, the gate can wait on it. */
export class OpenRequest implements DecideOptions {
  readonly id: string;
  readonly channel: Channel;
  readonly progressToken: string | undefined;
  /** Set once the request has gone to the server. */
  exchange: Exchange | undefined;
  /** Lets the messages behind this one be read. */
  letOthersPass: (() => void) | undefined;
  #review: AbortController | undefined;
  #progress: NodeJS.Timeout | undefined;

  constructor(id: string, message: Message, channel: Channel) {
    this.id = id;
    this.channel = channel;
    this.progressToken = progressTokenOf(message);
  }

  /** Made on demand, since that costs as much as deciding a small call, and only a review reads it. */
  get signal(): AbortSignal {
    return (this.#review ??= new AbortController()).signal;
  }

  readonly onWait = (): void => {
    this.#progress ??= this.#reportWaiting();
    this.letOthersPass?.();
  };

  cancelReview(): void {
    (this.#review ??= new AbortController()).abort();
  }

  stopReporting(): void {
    clearInterval(this.#progress);
  }

  /** Keeps a client that resets its timeout on progress from giving up during a review. */
  #reportWaiting(): NodeJS.Timeout | undefined {
    if (this.progressToken === undefined) return undefined;
    const progressToken = new Verbatim(this.progressToken);
    let beats = 0;
    const beat = () => {
      // Progress must rise, so this stays below anything that the server will go on to report.
      const params = { progressToken, progress: ++beats / 1e6, message: 'Waiting for approval' };
      void this.channel.send(compose(undefined, { method: 'notifications/progress', params }));
    };
    beat();
    return setInterval(beat, PROGRESS_EVERY_MS);
  }
}
