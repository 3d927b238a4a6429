// The one definition of a policy file: the parser, the types and the editors' JSON Schema all come from it.
import * as z from 'zod/mini';
import { KINDS } from '../../call.ts';
import { ROLES } from '../../inspect/facts.ts';
import { TIERS } from '../../verdict.ts';
import * as faults from './faults.ts';
import type { Position, Problem } from './problems.ts';
import { about, expected, flag, listOf, mapOf, oneOrMany, section, text, word } from './schema-parts.ts';

// Pieces are shared where they can be, since building them is part of every uncached start.
const anyText = text();
const texts = oneOrMany(anyText);
const kind = word(KINDS);
const effect = word(['allow', 'review', 'block'], { permit: 'allow', defer: 'review', deny: 'block' });
const names = oneOrMany(text(faults.nameFault));
const cel = (...types: string[]) => text((source) => faults.expressionFault(source, types));
const count = (least: number) => z.int(expected('a whole number')).check(z.gte(least, `must be at least ${least}.`));

const duration = z.union([z.string(), z.number()], expected('a duration such as 30s, 5m or 24h')).check((context) => {
  const message = faults.durationFault(context.value);
  if (message) context.issues.push({ code: 'custom', input: context.value, message });
});

const selectors = {
  resource: about('Tool names. * is a wildcard; case and punctuation do not matter.', names),
  server: about('MCP server names, as the application or --name gave them.', names),
  agent: about("SDK agent names; for a handoff, its source's.", names),
  kind: about('Kinds of call. Only rules that name input or output touch those.', oneOrMany(kind)),
  when: about('A CEL condition on args, tool, server, agent, kind, tier, principal and context.', cel('bool')),
  match: about('Case-blind globs by argument name; | separates choices.', mapOf(oneOrMany(text(faults.globFault)))),
  commands: about('Commands. A trailing * is any further words, or none.', oneOrMany(text(faults.commandFault))),
  paths: about('Path globs, relative to the workspace.', oneOrMany(text(faults.pathFault))),
  access: about('Narrows paths to reads or to writes.', word(['read', 'write'])),
  hosts: about('Host names, *.wildcards or address ranges.', oneOrMany(text(faults.hostFault))),
  after: about('Matches once the conversation has one of these marks.', texts),
};

const selectorsSchema = section(selectors);

const limit = section({
  calls: about('How many calls may run in the window.', count(0)),
  sum: about('CEL for the amount that a call spends.', cel('int', 'double')),
  max: about('The most that sum may add up to.', z.number(expected('a number')).check(z.gte(0, 'cannot be negative.'))),
  per: duration,
  by: about('CEL whose every value has a count of its own, such as principal.', cel('string', 'int', 'double', 'bool')),
});

const rule = section({
  name: about('Shown in verdicts and in the audit.', anyText),
  effect,
  ...selectors,
  unless: about('Selectors for what the rule leaves out.', selectorsSchema),
  reason: about('Shown to the approver and to the model.', anyText),
  risk: about('red lets an allow cover red calls without review.', word(['yellow', 'red'])),
  limit: about('Denies calls past a count or a sum in a window of time.', limit),
  mark: about('Marks the conversation when the call runs.', texts),
  approvers: about('Who may approve, by their names under the top-level approvers.', texts),
  quorum: about('How many of the approvers must agree; 1 if left out.', count(1)),
  observe: about('Record what the rule would do, and change nothing.', flag()),
});

const exception = section({
  finding: anyText,
  resource: selectors.resource,
  server: selectors.server,
  commands: about('Command patterns. A black finding needs the whole command, written out.', texts),
  reason: anyText,
});

const test = section({
  name: z.optional(anyText),
  tool: anyText,
  args: z.optional(z.unknown()),
  kind: z.optional(kind),
  server: z.optional(anyText),
  agent: z.optional(anyText),
  context: about("Stands for the application's context object.", z.unknown()),
  marks: about('Marks that the conversation already has.', texts),
  expect: word(['permit', 'defer', 'deny'], { allow: 'permit', review: 'defer', block: 'deny' }),
  reasonCode: about('The reason code to expect as well.', anyText),
  tier: about('The tier to expect as well.', word(TIERS)),
});

export const policySchema = section({
  $schema: z.optional(anyText),
  apiVersion: about('The version of this format.', word(['governor/v1', 'raxit.security/v1'])),
  agent: about('The default --agent-id.', anyText),
  default: about('What happens to a call that no rule matches; block if left out.', effect),
  workspace: about("Where the agent works, relative to this file's folder.", texts),
  principal: about('CEL for whom a call is made. It is recorded, and binds approvals.', cel('string', 'int', 'double')),
  onDeny: about("Whether a refusal becomes the tool's result or ends the run.", word(['result', 'throw'])),
  rules: about('The strictest matching rule wins, whatever the order.', listOf(rule)),
  approvers: about("Each approver's public key file, by name.", mapOf(anyText)),
  capabilities: about('If present, every call needs a token signed by one of these keys.', section({ keys: texts })),
  tools: about('What an argument is, where its name does not say.', mapOf(mapOf(word(ROLES)))),
  exceptions: about('Each silences one finding, for one resource or command.', listOf(exception)),
  audit: about('How the audit is written.', section({ sync: about('Flush each record to the disk first.', flag()) })),
  notify: about(
    'A webhook that is told of each call that waits for a person.',
    section({
      url: z.optional(text(faults.urlFault)),
      urlEnv: about('The environment variable that holds the URL.', text(faults.variableFault)),
      secretEnv: about('The environment variable that holds the signing secret.', text(faults.variableFault)),
    }),
  ),
  tests: about('Run by `governor policy test`.', listOf(test)),
});

export type WrittenPolicy = z.infer<typeof policySchema>;
export type WrittenRule = z.infer<typeof rule>;
export type Effect = WrittenRule['effect'];
export type SelectorsDocument = z.infer<typeof selectorsSchema>;
export type ExceptionDocument = z.infer<typeof exception>;
export type RuleDocument = WrittenRule & { line: number };
export type TestDocument = z.infer<typeof test> & { line: number };

export interface KeyFile extends Position {
  path: string;
  /** Undefined for an issuer of capability tokens. */
  approver?: string;
}

/** A checked policy as plain JSON, with the positions that later messages need. */
export interface PolicyDocument extends Omit<WrittenPolicy, 'rules' | 'tests'> {
  rules: RuleDocument[];
  tests: TestDocument[];
  keyFiles: KeyFile[];
  warnings: Problem[];
}
