import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { REDACTED } from '../../audit/redact/redact.ts';
import { policyPath, readConfig } from '../../config.ts';
import { UserError } from '../../errors.ts';
import { Learner, type Skipped } from '../../policy/advise/learn.ts';
import type { Lessons } from '../../policy/advise/lessons.ts';
import { proposalOf, proposalText } from '../../policy/advise/proposal.ts';
import { isKept } from '../../policy/advise/standing.ts';
import { fallbackPolicy } from '../../policy/index.ts';
import { runsAnyProgram } from '../../policy/patterns/command-names.ts';
import { isWrittenPolicy, Policy } from '../../policy/policy.ts';
import { print, printJson } from '../../terminal/output.ts';
import { notice } from '../../terminal/text.ts';
import { counted } from '../../wording.ts';
import { withExamples } from '../options.ts';
import { readPolicyIfAny, shortPath } from '../policy-file.ts';
import { callOf, type HistoryFlags, pastDecisions, withHistoryOptions } from './history.ts';

const WHY_SKIPPED: Record<Skipped, string> = {
  black: 'of the black tier; `governor audit list --tier black` shows them',
  refused: 'refused by a person, a rule or enforcement',
  unclear: 'beyond what governor can inspect',
};

const POLICY_EMPTIED =
  'The policy is empty, though these calls were recorded under one: `>` empties a file before it can be read. ' +
  'Restore it and write to another file, or pass --fresh to start from nothing.';
const POLICY_MISSING =
  'Nothing is kept of the policy that these calls were recorded under, since it is not here. Name it with --policy.';

export function defineLearn(command: Command): void {
  withHistoryOptions(command)
    .option(
      '--policy <file>',
      'the current policy, whose settings and restrictions are kept (default: ./security.yaml)',
    )
    .option('--fresh', "drop the current policy's rules, and keep only its other keys")
    .option('--json', 'print the policy as JSON')
    .action(learn);
  withExamples(
    command,
    'governor run --observe -- node agent.js',
    'governor policy learn > proposed.yaml',
    'governor policy learn --fresh > proposed.yaml',
    'governor policy learn --agent-id support-bot --since 7d',
  );
}

async function learn(flags: HistoryFlags & { fresh?: boolean }): Promise<void> {
  const config = readConfig({ policy: flags.policy, agentId: flags.agentId });
  const isEmptied = statSync(policyPath(config), { throwIfNoEntry: false })?.size === 0;
  const current = (isEmptied ? undefined : readPolicyIfAny(config)) ?? fallbackPolicy('block', config);
  const base = flags.fresh ? withoutRules(current) : current;
  const learner = new Learner(base, (text) => text.includes(REDACTED) || text.includes('…'));
  const agents = new Set<string>();
  let calls = 0;
  let lastDigest = '';
  for await (const record of pastDecisions(config, flags, current.agent)) {
    agents.add(record.agentId);
    calls++;
    lastDigest = record.policyDigest;
    learner.add(callOf(record), record);
  }
  if (agents.size > 1) {
    throw new UserError(
      `The audit holds calls of several agents. Choose one with --agent-id: ${[...agents].join(', ')}.`,
    );
  }

  const lessons = learner.lessons();
  const isLost = current.file === undefined && isWrittenPolicy(lastDigest) && !flags.fresh;
  // The output would go straight into force, without the old rules.
  if (isLost && isEmptied) throw new UserError(POLICY_EMPTIED);
  const notes = [
    ...(isLost ? [POLICY_MISSING] : []),
    ...(current.file === undefined ? [] : changesTo(current, lessons, flags.fresh)),
    ...cautions(lessons, learner.skipped),
  ];
  // The policy's comments say the same, and at a terminal they are in view.
  if (flags.json || !process.stdout.isTTY) notes.forEach(notice);
  // Limits, halts and pins go by the agent's id, so it changes only when asked.
  const agent = config.agentId ?? current.agent ?? [...agents][0];
  if (flags.json) return printJson(proposalOf(base, agent, lessons));
  const title = `Learnt from ${counted(calls, 'recorded call')}. Read it first: it allows what the agent did, wanted or not.`;
  print(proposalText(base, agent, lessons, [title, ...notes]));
}

function withoutRules({ source, options }: Policy): Policy {
  return new Policy({ ...source, document: { ...source.document, default: 'block', rules: [] } }, options);
}

function changesTo({ file, source }: Policy, lessons: Lessons, isFresh = false): string[] {
  const { rules } = source.document;
  const name = shortPath(file);
  if (isFresh)
    return [`Dropped: ${counted(rules.length, 'rule')} of ${name}, with any reviews, blocks, limits and marks.`];
  const kept = rules.filter(isKept).length;
  const toolsOf = (standing: keyof Lessons) =>
    [...new Set(lessons[standing].flatMap(({ rule }) => rule.resource ?? []))].join(', ');
  return [
    kept > 0 &&
      `Kept: ${counted(kept, 'rule')} of ${name}. Its reviews and blocks still win over what is learnt; --fresh drops them.`,
    rules.length > kept && `Narrowed to what was seen: ${counted(rules.length - kept, 'allow')} that only named tools.`,
    toolsOf('new') && `Looser than ${name}, whose default stops them: ${toolsOf('new')}.`,
    toolsOf('held') && `Left in a comment, since it would loosen a kept rule: what was learnt for ${toolsOf('held')}.`,
  ].filter((note): note is string => Boolean(note));
}

function cautions(lessons: Lessons, skipped: Record<Skipped, number>): string[] {
  const allows = [...lessons.open, ...lessons.new].filter(({ rule }) => rule.effect === 'allow');
  const wide = new Set(allows.flatMap(({ rule }) => rule.commands?.filter(runsAnyProgram) ?? []));
  return [
    ...(wide.size > 0 ? [`These patterns allow any program: ${[...wide].join(', ')}.`] : []),
    ...Object.entries(skipped)
      .filter(([, count]) => count > 0)
      .map(([why, count]) => `Not learnt: ${counted(count, 'call')} ${WHY_SKIPPED[why as Skipped]}.`),
  ];
}
