import { onFirstUse } from '../../dist.ts';
import { codeOf } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { glob, type Test } from '../patterns/glob.ts';

/** Why a condition could not be evaluated. */
export class Doubt {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}

export type Truth = boolean | Doubt;

/** Gives a `Doubt` in place of an error. */
export type Expression = (variables: object) => unknown;

export const loadCel = onFirstUse<typeof import('./cel.ts')>('policy-cel');

/** CEL that the parser has checked. It is compiled on first use, so a launch does not load the library. */
export function expression(source: string): Expression {
  let run: Expression | undefined;
  return (variables) => {
    run ??= loadCel().compileExpression(source).run;
    try {
      return run(variables);
    } catch (error) {
      return new Doubt(explain(error));
    }
  };
}

/** Other messages can quote an argument, which may be a secret. */
function explain(error: unknown): string {
  const code = codeOf(error);
  const summary = isRecord(error) ? String(error.summary) : '';
  if (code === 'no_such_key') return `${summary.replace('No such key: ', '').slice(0, 60)} is missing`;
  if (code === 'unknown_variable') return `${summary.replace('Unknown variable: ', '')} is not known`;
  return 'a value has the wrong type';
}

/** CEL refuses instances of classes, which an application's context often is, so it sees them as maps. */
export function asCelValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asCelValue);
  if (!isRecord(value) || value instanceof Date || value instanceof Map || value instanceof Set) return value;
  return new Proxy(
    {},
    {
      get: (_, key) => (key === 'constructor' ? Object : asCelValue(Reflect.get(value, key))),
      has: (_, key) => key in value,
      ownKeys: () => Object.keys(value),
      getOwnPropertyDescriptor: (_, key) => (key in value ? { configurable: true, enumerable: true } : undefined),
    },
  );
}

/** One entry of `match`: an argument, by its name or dotted path, and the globs of which it must fit one. */
export class ArgumentMatch {
  readonly #name: string;
  readonly #tests: Test[];

  constructor(name: string, patterns: readonly string[]) {
    this.#name = name;
    this.#tests = patterns
      .flatMap((pattern) => pattern.split(/(?<!\\)\|/))
      .map((each) => glob(each, { caseBlind: true }));
  }

  /** Of a list, a grant needs every item to fit and a restriction any one. */
  test(args: unknown, isGrant: boolean): Truth {
    const values = valuesAt(args, this.#name);
    let doubt: Doubt | undefined;
    for (const value of values) {
      if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') {
        doubt = new Doubt(`${this.#name} is ${value == null ? 'missing' : 'not text'}`);
      } else if (this.#tests.some((test) => test(String(value))) !== isGrant) {
        return !isGrant;
      }
    }
    return doubt ?? (isGrant && values.length > 0);
  }
}

function valuesAt(args: unknown, name: string): unknown[] {
  const keys = isRecord(args) && Object.hasOwn(args, name) ? [name] : name.split('.');
  let values = [args];
  for (const key of keys) values = values.flatMap((value) => (isRecord(value) ? value[key] : undefined));
  return values;
}
