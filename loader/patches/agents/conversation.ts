import { hash, randomUUID } from 'node:crypto';
import { BoundedMap } from '../../../src/bounded-map.ts';
import type { Conversation } from '../../../src/call.ts';
import { isRecord } from '../../../src/json.ts';
import { activeStep, currentScope, type Run } from '../../scope.ts';
import type { RunState, ToolCall } from './sdk.ts';

export interface RunOptions {
  session?: { getSessionId(): Promise<string> };
  conversationId?: string;
  previousResponseId?: string;
  signal?: AbortSignal;
}

// Some providers number their calls from 0 in every conversation. Ids at least this long are taken to be unique.
const UNIQUE_ID_LENGTH = 16;

const conversationsByResponse = new BoundedMap<string, string>();

export async function describeRun(input: unknown, options: RunOptions): Promise<Run> {
  const state = isRunState(input) ? input : undefined;
  const history = () => [...itemsOf(state?._originalInput ?? input), ...(state?._generatedItems.map(rawItemOf) ?? [])];
  let promptDigest: string | undefined;
  const step = activeStep();
  const inherited = step?.origin.conversation;
  return {
    conversation: inherited ?? {
      id: (await declaredId(options, state)) ?? `run:${randomUUID()}`,
      earlierKeys: () => historyKeys(history()),
    },
    promptDigest: () => (promptDigest ??= digestOf(history().findLast(isUserMessage))),
    signal: options.signal ?? step?.signal,
  };
}

async function declaredId(options: RunOptions, state: RunState | undefined): Promise<string | undefined> {
  if (options.session) return `session:${await options.session.getSessionId()}`;
  const conversationId = options.conversationId ?? state?._conversationId;
  if (conversationId) return `conversation:${conversationId}`;
  return conversationsByResponse.get(options.previousResponseId ?? state?._previousResponseId ?? '');
}

/** Lets a later run that names this response as its `previousResponseId` continue the conversation. */
export function noteLastResponse(run: Run, responseId: string | undefined): void {
  if (responseId) conversationsByResponse.set(responseId, run.conversation.id);
}

/** The current conversation, as seen from one call. A nested run's calls count as the outermost one, which the history shows. */
export function conversationAt(toolCall: ToolCall | undefined, run = currentScope().run): Conversation | undefined {
  if (!run || !toolCall || 'historyKey' in run.conversation) return run?.conversation;
  const { id, earlierKeys } = run.conversation;
  return { id, earlierKeys, historyKey: keyOf(toolCall.callId, run.promptDigest) };
}

function historyKeys(history: readonly unknown[]): string[] {
  const keys = new Set<string>();
  let prompt: unknown;
  for (const item of history) {
    if (isUserMessage(item)) prompt = item;
    else if (isRecord(item) && typeof item.callId === 'string') keys.add(keyOf(item.callId, () => digestOf(prompt)));
  }
  return [...keys];
}

function keyOf(callId: string, promptDigest: () => string): string {
  return callId.length >= UNIQUE_ID_LENGTH ? `call:${callId}` : `call:${callId}:${promptDigest()}`;
}

function digestOf(message: unknown): string {
  return hash('sha256', textOf(message));
}

export function isRunState(input: unknown): input is RunState {
  return isRecord(input) && '_generatedItems' in input;
}

export function itemsOf(input: unknown): readonly unknown[] {
  return Array.isArray(input) ? input : [{ role: 'user', content: input }];
}

export function isUserMessage(item: unknown): boolean {
  return isRecord(item) && item.role === 'user';
}

/** The words of a message, whether its content is a string or a list of parts. */
export function textOf(message: unknown): string {
  const content = isRecord(message) ? message.content : undefined;
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content.flatMap((part) => part?.text ?? part?.transcript ?? part?.refusal ?? []).join('');
}

function rawItemOf(item: { rawItem: unknown }): unknown {
  return item.rawItem;
}
