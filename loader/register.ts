// The preload: `governor run` passes it to `--require`, and `node --import agent-governor/register` does the same.
import { messageOf } from '../src/errors.ts';
import { install } from './install.ts';
import { stop } from './stop.ts';

try {
  install();
} catch (error) {
  stop(messageOf(error));
}
