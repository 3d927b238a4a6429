import { readConfig } from '../config.ts';
import { asLocalOperator, NotDone, type Operator } from '../gate/operator.ts';
import { notice } from '../terminal/text.ts';

/** Acts on the store as this user. An act that is refused is the answer "no", so it exits with 1. */
export async function operate(act: (operator: Operator) => Promise<void>): Promise<void> {
  try {
    await asLocalOperator(readConfig(), act);
  } catch (error) {
    if (!(error instanceof NotDone)) throw error;
    notice(error.message);
    process.exitCode = 1;
  }
}
