import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { distFile } from '../../dist.ts';
import { HttpError } from '../route.ts';
import type { Jobs, ReadingSettings } from './jobs.ts';

const MOST_AT_ONCE = 16;
const MOST_IDLE = 3;

/** A thread for each job, so that a long search holds up nobody's first page. */
export class Readers {
  readonly #settings: ReadingSettings;
  readonly #idle: Worker[] = [];
  #running = 0;

  constructor(settings: ReadingSettings) {
    this.#settings = settings;
  }

  /** Starts a thread ahead of need. */
  warm(): void {
    if (this.#idle.length === 0) this.#idle.push(this.#start());
  }

  /** `signal` ends the job's thread. A job that opens SQLite must not be given one. */
  async run<Job extends keyof Jobs>(
    job: Job,
    args: Parameters<Jobs[Job]>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    if (this.#running >= MOST_AT_ONCE) throw new HttpError(503, 'The audit has too many readers. Try again shortly.');
    const worker = this.#idle.shift() ?? this.#start();
    this.#running++;
    let reply;
    try {
      worker.postMessage({ job, args });
      [reply] = await once(worker, 'message', { signal });
    } finally {
      this.#running--;
      if (reply && this.#idle.length < MOST_IDLE) this.#idle.unshift(worker);
      else void worker.terminate();
    }
    if ('fault' in reply) throw new HttpError(503, reply.fault);
    return reply.value;
  }

  #start(): Worker {
    const worker = new Worker(distFile('audit-reader.cjs'), { workerData: this.#settings });
    // A running job hears of the error itself.
    worker.on('error', () => {});
    worker.once('exit', () => this.#idle.includes(worker) && this.#idle.splice(this.#idle.indexOf(worker), 1));
    worker.unref();
    return worker;
  }
}
