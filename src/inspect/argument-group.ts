import type { Argument, Use } from './arguments.ts';

/** The arguments of one object, which belong together. */
export class Group {
  readonly all: Argument[] = [];
  readonly #byUse = new Map<Use, Argument[]>();

  add(argument: Argument): void {
    this.all.push(argument);
    if (!this.#byUse.get(argument.use)?.push(argument)) this.#byUse.set(argument.use, [argument]);
  }

  has(use: Use): boolean {
    return this.#byUse.has(use);
  }

  first(use: Use): Argument['value'] | undefined {
    return this.#byUse.get(use)?.[0]?.value;
  }

  strings(use: Use): string[] {
    const strings = [];
    for (const { value } of this.#byUse.get(use) ?? []) {
      if (typeof value === 'string') strings.push(value);
      else for (const word of value) strings.push(word);
    }
    return strings;
  }
}
