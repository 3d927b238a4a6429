import { runtime } from '../../runtime.ts';
import { withRun } from '../../scope.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { describeRun, noteLastResponse, type RunOptions } from './conversation.ts';
import { addTextGuardrails, type GuardedRunner } from './text-rules.ts';

interface RunResult {
  lastResponseId?: string;
  /** Only on a streamed result. */
  completed?: Promise<void>;
}

interface Runner extends GuardedRunner {
  run(agent: unknown, input: unknown, options?: RunOptions): Promise<RunResult>;
}

/** Every run, nested or not, starts here. It gets the scope by which its calls know their conversation. */
export function patchRunner(exports: { Runner: { prototype: Runner } }, copy: PackageCopy): void {
  rebind(
    exports.Runner.prototype,
    'run',
    (original) =>
      async function (this: Runner, agent, input, options) {
        const run = await describeRun(input, options ?? {});
        await runtime().ready();
        addTextGuardrails(copy, this, run, input, runtime().gate.traits());
        const result = await withRun(run, () => original.call(this, agent, input, options));
        const note = () => noteLastResponse(run, result.lastResponseId);
        if (result.completed) result.completed.then(note, note);
        else note();
        return result;
      },
  );
}
