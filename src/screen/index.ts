import type { ToolDefinition } from '../call.ts';
import type { Finding } from '../verdict.ts';
import { findingOf } from './findings.ts';
import { checkLength, MAX_FINDINGS } from './limits.ts';
import { scan } from './scan.ts';
import { type IsExcepted, Walk } from './walk.ts';

export { SCREEN_FINDINGS } from './findings.ts';

/** Poison in any string or key of a tool's definition. A server's instructions can be passed as `description`. */
export function screenTool(definition: ToolDefinition): Finding[] {
  const walk = new Walk('definition');
  walk.visit(definition);
  return walk.findings;
}

/** Injected instructions in a text. Throws `TooLarge` past 64 MB. */
export function screenText(text: string): Finding[] {
  checkLength(text.length);
  const hits = scan(text, 'result');
  return hits.length === 0 ? [] : hits.slice(0, MAX_FINDINGS).map((hit) => findingOf(hit));
}

/**
 * A result with each injected passage replaced by a notice. The input is never changed, and what is clean is not
 * copied. Throws `TooLarge` past 64 MB of text or 1,000 levels of nesting.
 */
export function screenValue<Value>(value: Value, isExcepted?: IsExcepted): { value: Value; findings: Finding[] } {
  const walk = new Walk('result', isExcepted);
  return { value: walk.visit(value) as Value, findings: walk.findings };
}
