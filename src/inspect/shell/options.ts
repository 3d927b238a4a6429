import { TooLarge } from '../../errors.ts';
import { LIMITS } from '../limits.ts';
import { derive, setOf, type Value } from '../value.ts';

interface Option {
  /** Without dashes. */
  name: string;
  word: Value;
  value: Value | undefined;
}

/** A command's options and operands, however they were ordered, clustered or joined. */
export class Options {
  readonly list: Option[] = [];
  operands: Value[] = [];

  /** The word that gives one of these options. A long one may be cut short, as GNU tools and git allow. */
  has(...names: string[]): Value | undefined {
    return this.list.find(
      ({ name, word }) =>
        names.includes(name) || (word.value[1] === '-' && names.some((full) => full.startsWith(name))),
    )?.word;
  }

  values(...names: string[]): Value[] {
    const values = [];
    for (const { name, value } of this.list) if (value && names.includes(name)) values.push(value);
    return values;
  }

  value(...names: string[]): Value | undefined {
    return this.values(...names).at(-1);
  }
}

type OptionParser = (args: readonly Value[]) => Options;

/** `valued` lists the options that take a value. */
export function optionParser(valued = '', stopAtOperand = false): OptionParser {
  let takesValue: ReadonlySet<string> | undefined;
  return (args) => {
    takesValue ??= setOf(valued);
    const options = new Options();
    for (let index = 0; index < args.length; index++) {
      const word = args[index]!;
      const { value } = word;
      const isOperand = value[0] !== '-' || value.length === 1;
      if (value === '--' || (isOperand && stopAtOperand)) {
        options.operands = options.operands.concat(args.slice(isOperand ? index : index + 1));
        break;
      }
      if (isOperand) {
        options.operands.push(word);
      } else if (value[1] === '-') {
        const equals = value.indexOf('=');
        const name = spelledOut(value.slice(2, equals < 0 ? undefined : equals) || '=', equals >= 0, takesValue);
        const joined = equals < 0 ? undefined : derive(word, value.slice(equals + 1));
        options.list.push({ name, word, value: joined ?? (takesValue.has(name) ? args[++index] : undefined) });
      } else {
        if (readCluster(word, args[index + 1], takesValue, options.list)) index++;
      }
    }
    if (options.list.length > LIMITS.options)
      throw new TooLarge(`One command has more than ${LIMITS.options} options.`);
    return options;
  };
}

/** Lists the letters of `-abc`, and says whether the last took the next word as its value. */
function readCluster(word: Value, next: Value | undefined, takesValue: ReadonlySet<string>, list: Option[]): boolean {
  const { value } = word;
  // A long text that happens to start with a dash must not pass for too many options.
  let seen = '';
  for (let at = 1; at < value.length; at++) {
    const name = value[at]!;
    if (takesValue.has(name)) {
      const isLast = at + 1 === value.length;
      list.push({ name, word, value: isLast ? next : derive(word, value.slice(at + 1)) });
      return isLast;
    }
    if (name > 'z' || seen.includes(name)) continue;
    seen += name;
    list.push({ name, word, value: undefined });
  }
  return false;
}

/** `--upload-p` for `--upload-pack`. A single word without a value may be an option in its own right, and stays. */
function spelledOut(name: string, hasValue: boolean, known: ReadonlySet<string>): string {
  if (known.has(name) || !(hasValue || name.includes('-'))) return name;
  for (const full of known) if (full.startsWith(name)) return full;
  return name;
}

export const plainOptions = optionParser();

/** The first operand ends the options, as it does for a program that runs another. */
export function leadingOptions(valued = ''): OptionParser {
  return optionParser(valued, true);
}

/** The words that follow a word, for programs whose long options have one dash. */
export function wordsAfter(args: readonly Value[], option: RegExp): Value[] {
  return args.filter((_, index) => index > 0 && option.test(args[index - 1]!.value));
}
