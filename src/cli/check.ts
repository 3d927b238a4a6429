import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import { type Call, KINDS, type Kind } from '../call.ts';
import { readConfig } from '../config.ts';
import { messageOf, UserError } from '../errors.ts';
import { isRecord } from '../json.ts';
import { explain } from '../policy/advise/explain.ts';
import { assess, fallbackPolicy, type Policy } from '../policy/index.ts';
import { printJson } from '../terminal/output.ts';
import { notice } from '../terminal/text.ts';
import { faultDenial } from '../verdict.ts';
import { printExplanation } from './check-report.ts';
import { withExamples } from './options.ts';
import { readPolicyIfAny, withPolicyOptions } from './policy-file.ts';

interface CheckFlags {
  policy?: string;
  json?: boolean;
  stdin?: boolean;
  kind?: Kind;
  server?: string;
  agent?: string;
  context?: string;
  mark?: string[];
}

export function define(command: Command): void {
  withPolicyOptions(command)
    .argument('[tool]', "the tool's name")
    .argument('[args]', 'its arguments, as JSON')
    .option('--stdin', 'read one call a line, {"tool","args","server"?,"kind"?}, and print one verdict a line')
    .addOption(new Option('--kind <kind>', 'the kind of call').choices(KINDS))
    .option('--server <name>', 'the MCP server that has the tool')
    .option('--agent <name>', 'the SDK agent that makes the call')
    .option('--context <json>', "the application's context")
    .option('--mark <name>', 'a mark on the conversation; repeatable', (mark, marks?: string[]) => [
      ...(marks ?? []),
      mark,
    ])
    .addHelpText('after', '\nExits 0 if every call is permitted, 1 if one is deferred or denied, and 2 on bad input.')
    .action(check);
  withExamples(
    command,
    `governor check refund '{"currency":"USD","amount":500}'`,
    `governor check run_command '{"command":"git status && npm test"}'`,
    'governor check --stdin < calls.jsonl',
  );
}

async function check(tool: string | undefined, args: string | undefined, flags: CheckFlags): Promise<void> {
  if ((tool === undefined) === !flags.stdin) throw new UserError('Name one tool, or pass calls with --stdin.');
  const { kind, server, agent } = flags;
  const shared = { kind, server, agent, context: parseJson(flags.context ?? '{}', '--context') };
  const marks = new Set(flags.mark);
  const policy = policyToCheck(flags);
  if (tool === undefined) return checkLines(policy, shared, marks);

  const explanation = explain(
    policy,
    { ...shared, tool, args: parseJson(args ?? '{}', 'The second argument') },
    { marks },
  );
  const { verdict, ...details } = explanation;
  if (flags.json) printJson({ ...verdict, ...details });
  else printExplanation(explanation);
  process.exitCode = verdict.decision === 'permit' ? 0 : 1;
}

function policyToCheck(flags: CheckFlags): Policy {
  const config = readConfig({ policy: flags.policy });
  const policy = readPolicyIfAny(config);
  if (policy) return policy;
  notice('there is no security.yaml here, so every call is for review. `governor init` writes one.');
  return fallbackPolicy('review', config);
}

function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${what} must be JSON in single quotes, such as '{"command":"ls"}': ${messageOf(error)}`);
  }
}

/** A bad line gets a denial of its own, so that verdicts stay in step with calls. */
async function checkLines(policy: Policy, shared: Partial<Call>, marks: ReadonlySet<string>): Promise<void> {
  let status = 0;
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === '') continue;
    try {
      const { verdict } = assess(policy, parseCall(line.trim(), shared), { marks });
      printJson(verdict);
      if (verdict.decision !== 'permit') status ||= 1;
    } catch (error) {
      const fault = `line ${number} of the input is not a call: ${messageOf(error)}`;
      notice(fault);
      printJson(faultDenial(fault));
      status = 2;
    }
  }
  process.exitCode = status;
}

function parseCall(line: string, shared: Partial<Call>): Call {
  const value: unknown = JSON.parse(line);
  if (!isRecord(value) || typeof value.tool !== 'string') throw new Error('it needs "tool", a string');
  const text = (key: 'server' | 'agent' | 'kind') => {
    const given = value[key] ?? shared[key];
    if (given === undefined || typeof given === 'string') return given;
    throw new Error(`"${key}" must be a string`);
  };
  const kind = KINDS.find((each) => each === text('kind'));
  if (kind !== text('kind')) throw new Error(`"kind" must be one of ${KINDS.join(', ')}`);
  // Judged without them, a dangerous call would look harmless.
  const misnamed =
    'args' in value ? undefined : ['arguments', 'input', 'params', 'command'].find((key) => key in value);
  if (misnamed) throw new Error(`its arguments go under "args", not "${misnamed}"`);
  const { tool, args = {}, context = shared.context } = value;
  return { tool, args, kind, server: text('server'), agent: text('agent'), context };
}
