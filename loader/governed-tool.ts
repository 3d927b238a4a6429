import { callFrom } from '../src/call.ts';
import type { Gate } from '../src/gate/types.ts';
import { isRecord } from '../src/json.ts';
import { GovernorDenied } from '../src/verdict.ts';
import { runtime } from './runtime.ts';
import { activeStep } from './scope.ts';

/**
 * Puts any async function behind this process's gate. Rules see its first parameter as `args`, or `{ args: [...] }`
 * if it is not called with exactly one object. A refusal is thrown as `GovernorDenied`.
 */
export function governedTool<Parameters extends unknown[], Result>(
  name: string,
  work: (...parameters: Parameters) => Result | Promise<Result>,
  options: { gate?: Gate } = {},
): (...parameters: Parameters) => Promise<Result> {
  return async (...parameters) => {
    const gate = options.gate ?? runtime().gate;
    const step = activeStep();
    const [first = {}, ...others] = parameters;
    const args = isRecord(first) && others.length === 0 ? first : { args: parameters };
    const call = callFrom(step?.origin ?? {}, { tool: name, args });
    const verdict = await gate.decide(call, { signal: step?.signal });
    if (verdict.decision !== 'permit') throw new GovernorDenied(verdict);
    return gate.screenResult(call, await work(...parameters));
  };
}
