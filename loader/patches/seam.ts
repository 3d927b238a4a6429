/** One installed copy of a package, in one module format. Two copies share nothing. */
export interface PackageCopy {
  name: string;
  version: string;
  folder: string;
  /** The exports of each seam that has been patched, by the seam's name. */
  attached: Map<string, object>;
}

/** One row of the patch table: a file of someone else's package, and what to do as it loads. */
export interface Seam {
  name: string;
  package: string;
  /** Tested on the path below the package's `dist/`, with forward slashes and no extension. */
  file: RegExp;
  /**
   * Runs once for each copy of the file, before anything can use it. Assigning to `exports` rebinds the name for
   * other modules, not for the file itself. A throw stops the process. Left out where we only borrow the exports.
   */
  patch?(exports: never, copy: PackageCopy): void;
}

type AnyFunction = (...parameters: never[]) => unknown;

/** Replaces an exported function or a method. Throws if it is missing, since the package has then changed. */
export function rebind<Holder extends object, Name extends keyof Holder & string>(
  holder: Holder,
  name: Name,
  replace: (original: NonNullable<Holder[Name]>) => NonNullable<Holder[Name]> & AnyFunction,
): void {
  const original = holder[name];
  if (typeof original !== 'function') throw new Error(`it has no function "${name}"`);
  const replacement = replace(original);
  holder[name] = replacement;
  if (holder[name] !== replacement) throw new Error(`its "${name}" cannot be replaced`);
}
