const MAX_ENTRIES = 4096;
const MAX_KEY_LENGTH = 512;

/** Remembers results for the short strings that come back on every call, such as names and reasons. */
export function memoize<T extends object | string>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (text.length > MAX_KEY_LENGTH) return compute(text);
    let result = results.get(text);
    if (result === undefined) {
      if (results.size >= MAX_ENTRIES) results.clear();
      result = compute(text);
      results.set(text, result);
    }
    return result;
  };
}
