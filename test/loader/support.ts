import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines, project, ROOT } from '../support/cli.ts';

/** The node_modules that holds the SDK under test. CI points it at older releases. */
export const MODULES = process.env.TEST_MODULES ?? join(ROOT, 'node_modules');
export const IS_LATEST_SDK = process.env.TEST_MODULES === undefined;

export const ALLOW_ALL = 'apiVersion: governor/v1\ndefault: allow\n';
export const BLOCK_ALL = 'apiVersion: governor/v1\ndefault: block\n';

export function fixture(name: string): string {
  return readFileSync(join(ROOT, 'test/fixtures/loader', name), 'utf8');
}

const PRELUDE = `
import * as sdk from '@openai/agents';
import { z } from 'zod';
import makeKit from './kit.cjs';
const { ran, noting, model, say, item, call, tool, agent, transport } = makeKit(sdk, z);
const print = (value) => console.log(JSON.stringify(value));
const outputsOf = (result) => result.newItems.filter((each) => each.type === 'tool_call_output_item').map((each) => each.output);
`;

/** A project whose agent.mjs is `script`, with the SDK and the kit in scope. */
export function agentProject(policy: string, script: string, files: Record<string, string> = {}) {
  const made = project(
    { 'security.yaml': policy, 'kit.cjs': fixture('kit.cjs'), 'agent.mjs': PRELUDE + script, ...files },
    { modules: MODULES },
  );
  return {
    ...made,
    decisions: () => made.auditLines().filter((line) => line.type === 'decision'),
    startAgent: (flags: string[] = [], args: string[] = []) =>
      made.startGovernor(['run', ...flags, '--', 'node', 'agent.mjs', ...args]),
    /** Runs the agent to a clean end, and gives what it printed. */
    async run(flags: string[] = ['--defer-timeout', '0'], args: string[] = []) {
      const result = await made.governor(['run', ...flags, '--', 'node', 'agent.mjs', ...args]);
      if (result.status !== 0) throw new Error(`The agent ended with ${result.status}:\n${result.stderr}`);
      return { ...result, printed: jsonLines(result.stdout) };
    },
  };
}
