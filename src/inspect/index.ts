import { type Call, kindOf } from '../call.ts';
import { ArgumentWalk } from './arguments.ts';
import type { Inspection, Role, Surroundings } from './facts.ts';
import { loadArguments } from './parts.ts';
import { Scan } from './scan.ts';
import { profileOf, type ToolProfile } from './tools.ts';

/** The SDK's built-in tools are what their kind says, whatever they are called. */
const KIND_NAMES: Partial<Record<string, string>> = { shell: 'shell', patch: 'apply_patch', computer: 'computer' };

/**
 * Works out what a call would do. `roles` says what arguments are, by name or dotted path, where their names do not.
 * Throws TooLarge for a call past the limits.
 */
export function inspect(call: Call, surroundings: Surroundings, roles?: Readonly<Record<string, Role>>): Inspection {
  const scan = new Scan(surroundings);
  const kind = kindOf(call);
  const isText = kind === 'input' || kind === 'output' || kind === 'handoff';
  const profile = profileOf(isText ? '' : (KIND_NAMES[kind] ?? call.tool));
  const walk = new ArgumentWalk(profile, roles, scan.budget);
  walk.walk(call.args);
  if (isText) {
    if (kind === 'handoff') scan.baseTier = 'yellow';
    return scan;
  }
  const isExplained =
    (walk.found.length > 0 || walk.texts !== undefined) &&
    loadArguments().readArguments(walk, profile, scan, call.folders);
  if (!isExplained && profile.effect !== 'reads') scan.baseTier = 'yellow';
  judgeTool(call, profile, scan);
  if (scan.findings.length > 1) scan.dropRepeatedFindings();
  return scan;
}

function judgeTool({ tool, annotations }: Call, { effect, handlesFiles }: ToolProfile, scan: Scan): void {
  if (annotations?.readOnlyHint === false || annotations?.destructiveHint === true) scan.baseTier = 'yellow';
  if (effect === 'sends') scan.flag('tool.outbound', tool, { fromName: true });
  if (effect !== 'destroys' && annotations?.destructiveHint !== true) return;
  // A file tool's paths have been judged, as they would be for `rm`, and say more than its name.
  const isLocal = (handlesFiles || effect !== 'destroys') && scan.paths.some(({ access }) => access === 'write');
  if (!isLocal) scan.flag('tool.destructive', tool, { fromName: true });
}
