// The build entry 'policy-regex'.
import { RE2JS } from 're2js';

/** RE2's syntax and its linear time. Throws on a bad pattern. */
export function compileRegex(pattern: string): (text: string) => boolean {
  const regex = RE2JS.compile(pattern);
  return (text) => regex.test(text);
}
