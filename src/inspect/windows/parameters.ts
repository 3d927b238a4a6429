import type { Reader } from '../programs/family.ts';
import type { Invocation } from '../shell/invocation.ts';
import { derive, EMPTY, type Value, wordsOf } from '../value.ts';

const SWITCHES =
  wordsOf(`recurse force rf whatif confirm verbose raw append nonewline passthru wait nonewwindow usebasicparsing file
  directory hidden asbytestream skipcertificatecheck noprofile noninteractive nologo noexit sta mta`);
const CMD_SWITCH = /^(?:\/[a-z?](?::[-\w]*)?)+$|^\/(?:mir|purge|move?)$/i;

/** A cmdlet's parameters, whose names may be cut short, or a cmd built-in's switches. */
class Parameters {
  readonly positional: Value[] = [];
  readonly #named: { name: string; word: Value; value: Value | undefined }[] = [];

  constructor(args: readonly Value[]) {
    for (let index = 0; index < args.length; index++) {
      const word = args[index]!;
      const [, written, joined] = /^-([a-z]\w*)(?::(.*))?$/is.exec(word.value) ?? [];
      const name = written?.toLowerCase();
      if (CMD_SWITCH.test(word.value)) {
        for (const part of word.value.toLowerCase().split('/').slice(1))
          this.#named.push({ name: `/${part}`, word, value: undefined });
      } else if (name === undefined) {
        for (const item of word.items ?? [word]) this.positional.push(item);
      } else {
        const isSwitch = SWITCHES.some((full) => full.startsWith(name));
        this.#named.push({ name, word, value: joined ? derive(word, joined) : isSwitch ? undefined : args[++index] });
      }
    }
  }

  has(...names: string[]): Value | undefined {
    return this.#find(names)?.word;
  }

  value(...names: string[]): Value | undefined {
    return this.#find(names)?.value;
  }

  /** The paths that it acts on: named, positional or piped in. */
  paths(input: Value): readonly Value[] {
    const named = this.value('path', 'literalpath', 'lp', 'filepath');
    const given = [...(named ? (named.items ?? [named]) : []), ...this.positional];
    return given.length > 0 || input === EMPTY ? given : (input.items ?? [input]);
  }

  #find(names: readonly string[]) {
    return this.#named.find(({ name }) =>
      names.some((full) => (name[0] === '/' ? full === name : full.startsWith(name))),
    );
  }
}

export function cmdlet(read: (run: Invocation, parameters: Parameters) => void): Reader {
  return (run) => read(run, new Parameters(run.args));
}
