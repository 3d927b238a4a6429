// A program: exports the spans on its standard input, for a process that is exiting.
import { json } from 'node:stream/consumers';
import { messageOf } from '../errors.ts';
import { exportSpans } from './export.ts';
import type { SpanData } from './spans.ts';

json(process.stdin)
  .then((spans) => exportSpans(spans as SpanData[]))
  .catch((error: unknown) => {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  });
