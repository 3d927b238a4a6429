import type { Command } from 'commander';
import { REDACTED } from '../audit/redact.ts';
import { readConfig } from '../config.ts';
import { UserError } from '../errors.ts';
import { fallbackPolicy, type Policy } from '../policy/index.ts';
import { Learner, type Skipped } from '../policy/learn.ts';
import { yamlEntry, yamlValue } from '../policy/writing.ts';
import { print, printJson } from '../terminal/output.ts';
import { notice } from '../terminal/text.ts';
import { withExamples } from './options.ts';
import { counted, hasPolicy, readPolicy } from './policy-file.ts';
import { callOf, type HistoryFlags, pastDecisions, withHistoryOptions } from './policy-history.ts';

const WHY_SKIPPED: Record<Skipped, string> = {
  black: 'of the black tier; `governor audit list --tier black` shows them',
  refused: 'refused by a person, a rule or enforcement',
  unclear: 'beyond what governor can inspect',
};

export function defineLearn(command: Command): void {
  withHistoryOptions(command)
    .option('--policy <file>', 'the policy whose workspace and tools settings are kept (default: ./security.yaml)')
    .option('--json', 'print the policy as JSON')
    .action(learn);
  withExamples(
    command,
    'governor run --observe -- node agent.js',
    'governor policy learn > proposed.yaml',
    'governor policy learn --agent-id support-bot --since 7d',
  );
}

async function learn(flags: HistoryFlags): Promise<void> {
  const config = readConfig({ policy: flags.policy, agentId: flags.agentId });
  // `learn > security.yaml` has already emptied the file.
  const current = hasPolicy(config, { unlessEmpty: true }) ? readPolicy(config) : fallbackPolicy('block', config);
  const learner = new Learner(current, (text) => text.includes(REDACTED) || text.includes('…'));
  const agents = new Set<string>();
  let calls = 0;
  for await (const record of pastDecisions(config, flags, current.agent)) {
    agents.add(record.agentId);
    calls++;
    learner.add(callOf(record), record);
  }
  if (agents.size > 1) {
    throw new UserError(
      `The audit holds calls of several agents. Choose one with --agent-id: ${[...agents].join(', ')}.`,
    );
  }

  const head = { apiVersion: 'governor/v1', agent: [...agents][0], default: 'block', ...settingsOf(current) };
  const rules = learner.rules();
  const notes = Object.entries(learner.skipped)
    .filter(([, count]) => count > 0)
    .map(([why, count]) => `Not learnt: ${counted(count, 'call')} ${WHY_SKIPPED[why as Skipped]}.`);
  notes.forEach(notice);
  if (flags.json) return printJson({ ...head, rules: rules.map(({ rule }) => rule) });

  print(
    `# Learnt from ${counted(calls, 'recorded call')}. Read it first: it allows what the agent did, wanted or not.`,
  );
  for (const note of notes) print(`# ${note}`);
  for (const [key, value] of Object.entries(head)) if (value !== undefined) print(`${key}: ${yamlValue(value)}`);
  print(rules.length === 0 ? 'rules: []' : '\nrules:');
  const entries = rules.map(({ calls, rule }) => {
    const comment =
      rule.effect === 'block'
        ? 'Hosts that were never seen'
        : counted(calls, rule.effect === 'review' ? 'red call' : 'call');
    return [`  # ${comment}`, ...yamlEntry(rule)].join('\n');
  });
  if (entries.length > 0) print(entries.join('\n\n'));
}

/** What the learnt patterns depend on. */
function settingsOf({ source: { document } }: Policy) {
  return { workspace: document.workspace, principal: document.principal, tools: document.tools };
}
