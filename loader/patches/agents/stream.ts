// The SDK streams text first and runs output guardrails afterwards. Where output rules exist we hold the text back.
import { currentScope } from '../../scope.ts';
import { type PackageCopy, rebind } from '../seam.ts';
import { textOf } from './conversation.ts';
import { shownInsteadOf } from './handoffs.ts';
import type { RunItem, RunState } from './sdk.ts';
import { decideText, textRulesOf } from './text-rules.ts';

interface StreamEvent {
  type: string;
  name?: string;
  item?: RunItem;
}

interface StreamedResult {
  state: RunState;
  _addItem(event: StreamEvent): void;
  _done(): void;
}

const heldEvents = new WeakMap<StreamedResult, StreamEvent[]>();

export function patchStream(exports: { StreamedRunResult: { prototype: StreamedResult } }, copy: PackageCopy): void {
  const { prototype } = exports.StreamedRunResult;
  let emit: (this: StreamedResult, event: StreamEvent) => void;

  rebind(prototype, '_addItem', (original) => {
    emit = original;
    return function (this: StreamedResult, event) {
      const replacement = event.item && shownInsteadOf(event.item);
      if (replacement) Object.assign(event, { name: 'tool_output', item: replacement });
      const rules = mayCarryText(event) ? textRulesOf(currentScope().run) : undefined;
      if (!rules?.guardsOutput) return original.call(this, event);
      if (event.item) rules.heldMessages.push(textOf(event.item.rawItem));
      if (!heldEvents.get(this)?.push(event)) heldEvents.set(this, [event]);
    };
  });

  // A run that fails, as when the guardrail trips, never gets here, and its held text is dropped.
  rebind(
    prototype,
    '_done',
    (original) =>
      function (this: StreamedResult) {
        const held = heldEvents.get(this);
        if (!held) return original.call(this);
        heldEvents.delete(this);
        void hasPassed(copy, this.state).then((passed) => {
          if (passed) for (const event of held) emit.call(this, event);
          original.call(this);
        });
      },
  );
}

/** Raw events differ by provider, so all of them are taken to. */
function mayCarryText(event: StreamEvent): boolean {
  return event.type === 'raw_model_stream_event' || event.item?.type === 'message_output_item';
}

/** A run that pauses for an approval ends its stream without running the guardrail. */
async function hasPassed(copy: PackageCopy, state: RunState): Promise<boolean> {
  const rules = textRulesOf(currentScope().run);
  if (rules?.outputPassed) return true;
  const messages = rules?.heldMessages ?? [];
  // A pause follows a whole response, so the model said nothing. Otherwise the deltas are a fragment that cannot be checked.
  if (messages.length === 0) return state._currentStep?.type === 'next_step_interruption';
  const site = { agent: state._currentAgent, runContext: state._context };
  return (await decideText(copy, 'output', messages.join('\n'), site)).decision === 'permit';
}
