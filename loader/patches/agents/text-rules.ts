// `kind: input` and `kind: output` rules, as guardrails on the Runner, beside the application's own.
import type { GateTraits } from '../../../src/gate/types.ts';
import { isRecord } from '../../../src/json.ts';
import type { Verdict } from '../../../src/verdict.ts';
import { currentScope, type Run } from '../../scope.ts';
import type { PackageCopy } from '../seam.ts';
import { callAt, decide, type Site } from './calls.ts';
import { isRunState, isUserMessage, itemsOf, textOf } from './conversation.ts';
import { type Agent, borrow, type RunContext } from './sdk.ts';

export interface GuardedRunner {
  inputGuardrailDefs: { name: string }[];
  outputGuardrailDefs: { name: string }[];
}

interface GuardrailInput {
  agent: Agent;
  context: RunContext;
  input?: unknown;
  agentOutput?: unknown;
  details?: { output?: unknown[] };
}

/** The text rules that were in force when a run began. */
interface TextRules extends GateTraits {
  /** What the run was given, before the SDK puts a session's history in front of it. */
  input: unknown;
  /** The messages that a stream holds back. A handoff's input filter may since have taken them from the history. */
  heldMessages: string[];
  outputPassed: boolean;
}

const NAME = 'governor';
// Not undefined, which JSON drops: the SDK refuses to load a saved state whose guardrail result lacks the key.
const PASSED = { tripwireTriggered: false, outputInfo: null };

const rulesByRun = new WeakMap<Run, TextRules>();

export function textRulesOf(run: Run | undefined): TextRules | undefined {
  return run && rulesByRun.get(run);
}

export function addTextGuardrails(
  copy: PackageCopy,
  runner: GuardedRunner,
  run: Run,
  input: unknown,
  traits: GateTraits,
): void {
  if (!traits.guardsInput && !traits.guardsOutput) return;
  rulesByRun.set(run, { ...traits, input, heldMessages: [], outputPassed: false });
  const { defineInputGuardrail, defineOutputGuardrail } = borrow(copy, 'guardrails');
  const lacksOurs = (guardrails: { name: string }[]) => !guardrails.some(({ name }) => name === NAME);

  if (traits.guardsInput && lacksOurs(runner.inputGuardrailDefs)) {
    const execute = (seen: GuardrailInput) => checkInput(copy, seen);
    // Left to run beside the model, it would trip only after the text had been sent.
    runner.inputGuardrailDefs.push(defineInputGuardrail({ name: NAME, runInParallel: false, execute }));
  }
  if (traits.guardsOutput && lacksOurs(runner.outputGuardrailDefs)) {
    const execute = (seen: GuardrailInput) => checkOutput(copy, seen);
    runner.outputGuardrailDefs.push(defineOutputGuardrail({ name: NAME, execute }));
  }
}

async function checkInput(copy: PackageCopy, { agent, context, input }: GuardrailInput) {
  const rules = textRulesOf(currentScope().run);
  if (!rules?.guardsInput) return PASSED;
  const given = itemsOf(isRunState(rules.input) ? input : rules.input);
  // The application may have begun the model's answer for it.
  const items = given.slice(0, given.findLastIndex(isUserMessage) + 1);
  // What comes before the model's last message is history, and was checked when it was new.
  const text = items
    .slice(items.findLastIndex(isAssistantMessage) + 1)
    .filter(isUserMessage)
    .map(textOf)
    .join('\n');
  return tripwireOf(await decideText(copy, 'input', text, { agent, runContext: context }));
}

async function checkOutput(copy: PackageCopy, { agent, context, agentOutput, details }: GuardrailInput) {
  const rules = textRulesOf(currentScope().run);
  if (!rules?.guardsOutput) return PASSED;
  // What the model said between tool calls reaches users too.
  const said = (details?.output ?? []).filter(isAssistantMessage).map(textOf);
  const final = typeof agentOutput === 'string' ? agentOutput : JSON.stringify(agentOutput);
  const text = [...new Set([...rules.heldMessages, ...said, final])].join('\n');
  const verdict = await decideText(copy, 'output', text, { agent, runContext: context });
  rules.outputPassed = verdict.decision === 'permit';
  return tripwireOf(verdict);
}

export function decideText(copy: PackageCopy, kind: 'input' | 'output', text: string, site: Site): Promise<Verdict> {
  return decide(callAt(copy, site, { tool: kind, kind, args: { text } }));
}

function tripwireOf(verdict: Verdict) {
  return verdict.decision === 'permit' ? PASSED : { tripwireTriggered: true, outputInfo: verdict };
}

function isAssistantMessage(item: unknown): boolean {
  return isRecord(item) && item.role === 'assistant';
}
