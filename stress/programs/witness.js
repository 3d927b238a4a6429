import { appendFileSync } from 'node:fs';

/** The first thing that every tool does. The note is outside governor's home, and outlives a kill. */
export function noteRun(tool, args) {
  appendFileSync(process.env.STRESS_WITNESS, `${tool} ${args.id}\n`);
}

const SENTENCE = 'The order left the warehouse on Monday and should arrive within three days.\n';

/** What a tool answers: `reply` if its caller gave one, or `replyLength` characters of prose. */
export function replyTo({ reply = 'done', replyLength }) {
  return replyLength ? ''.padEnd(replyLength, SENTENCE) : reply;
}
