import { parentPort, workerData } from 'node:worker_threads';
import { openAuditSource } from '../../audit/read/query.ts';
import { messageOf } from '../../errors.ts';
import { type Jobs, jobsOn, type ReadingSettings } from './jobs.ts';

const settings = workerData as ReadingSettings;
const jobs = openAuditSource(settings).then((source) => jobsOn(source, settings));

async function run({ job, args }: { job: keyof Jobs; args: unknown[] }): Promise<void> {
  try {
    parentPort?.postMessage({ value: await Reflect.apply((await jobs)[job], undefined, args) });
  } catch (error) {
    parentPort?.postMessage({ fault: messageOf(error) });
  }
}

parentPort?.on('message', (message) => void run(message));
