// A record's members as JSON text. This runs on every call, so what repeats is serialised once.
import { memoize } from '../../bounded-map.ts';
import { type Call, kindOf } from '../../call.ts';
import type { RuleRef, Verdict } from '../../verdict.ts';
import type { Digester } from '../redact/digester.ts';
import { REDACTED, Redactor, redact, redactText } from '../redact/redact.ts';

export interface DecisionEntry {
  agentId: string;
  call: Call;
  verdict: Verdict;
  policyDigest: string;
  principal?: string | undefined;
}

export interface EventEntry {
  event: string;
  by: string;
  agentId?: string | undefined;
  details: object;
}

const MAX_FINDINGS = 50;
const MAX_FOLDERS = 16;
const MAX_ALIASES = 16;
const MAX_ID_LENGTH = 512;
/** A shorter secret would match all over a reason. */
const SHORTEST_ECHO = 4;

const quote = memoize((text) => JSON.stringify(redactText(text)));
const quotedRules = new WeakMap<RuleRef, string>();

export function decisionFields(entry: DecisionEntry, digester: Digester): string {
  const { agentId, call, verdict, policyDigest, principal } = entry;
  const redactor = new Redactor();
  const args = JSON.stringify(redactor.value(call.args));
  const digest = digestOrNull(call.args, redactor, digester);
  return (
    `,"agentId":${quote(agentId)},"tool":${quote(call.tool)},"kind":${quote(kindOf(call))}` +
    verdictFields(verdict, redactor.removed) +
    (args === undefined ? '' : `,"args":${args}`) +
    (redactor.removed.length > 0 ? ',"redacted":true' : '') +
    (redactor.wasCut ? ',"cut":true' : '') +
    `,"argsDigest":${digest},"policyDigest":${quote(policyDigest)}` +
    nameField('principal', principal) +
    originFields(call)
  );
}

export function eventFields({ event, by, agentId, details }: EventEntry): string {
  const about = `,"event":${quote(event)},"by":${quote(by)}${nameField('agentId', agentId)}`;
  return `${about},"details":${JSON.stringify(redact(details))}`;
}

export function nameField(key: string, name: string | undefined): string {
  return name === undefined ? '' : `,"${key}":${quote(name)}`;
}

/** Ids differ on every call, so remembering them would only crowd out the names. */
function idField(key: string, id: string | undefined): string {
  return id === undefined ? '' : `,"${key}":${JSON.stringify(id.slice(0, MAX_ID_LENGTH))}`;
}

function originFields(call: Call): string {
  const { aliases, annotations, folders } = call;
  const hints = annotations && {
    readOnlyHint: annotations.readOnlyHint,
    destructiveHint: annotations.destructiveHint,
    openWorldHint: annotations.openWorldHint,
  };
  return (
    (aliases?.length ? `,"aliases":[${aliases.slice(0, MAX_ALIASES).map(quote).join()}]` : '') +
    nameField('server', call.server) +
    nameField('reportedServer', call.reportedServer) +
    nameField('agent', call.agent) +
    (hints ? `,"annotations":${JSON.stringify(redact(hints))}` : '') +
    nameField('sandboxRoot', call.sandboxRoot) +
    (folders?.length ? `,"folders":[${folders.slice(0, MAX_FOLDERS).map(quote).join()}]` : '') +
    idField('conversationId', call.conversation?.id) +
    idField('callId', call.callId) +
    idField('traceId', call.traceId) +
    idField('spanId', call.spanId)
  );
}

function verdictFields(verdict: Verdict, secrets: readonly string[]): string {
  const { guard, tier, findings, observed } = verdict;
  const listed = findings
    .slice(0, MAX_FINDINGS)
    .map(({ id, tier, detail }) => `{"id":${quote(id)},"tier":"${tier}","detail":${quoteProse(detail, secrets)}}`);
  return (
    `,${outcomeFields(verdict, secrets)},"guard":"${guard}","tier":"${tier}","findings":[${listed.join()}]` +
    (observed ? `,"observed":{${outcomeFields(observed, secrets)}}` : '')
  );
}

function outcomeFields(outcome: NonNullable<Verdict['observed']>, secrets: readonly string[]): string {
  const { decision, reasonCode, reason, rule } = outcome;
  return `"decision":"${decision}","reasonCode":"${reasonCode}","reason":${quoteProse(reason, secrets)},"rule":${quoteRule(rule)}`;
}

/** A reason may quote a secret from the arguments without the key or flag that gave it away. */
function quoteProse(text: string, secrets: readonly string[]): string {
  let prose = text;
  for (const secret of secrets) if (secret.length >= SHORTEST_ECHO) prose = prose.replaceAll(secret, REDACTED);
  return quote(prose);
}

function quoteRule(rule: RuleRef | null): string {
  if (!rule) return 'null';
  let quoted = quotedRules.get(rule);
  if (quoted === undefined) {
    quoted = JSON.stringify({ name: rule.name, file: rule.file, line: rule.line });
    quotedRules.set(rule, quoted);
  }
  return quoted;
}

/** The refusal of arguments that are too deep to digest must still be recorded. */
function digestOrNull(args: unknown, redactor: Redactor, digester: Digester): string {
  try {
    return `"${digester.ofArgs(args, redactor)}"`;
  } catch {
    return 'null';
  }
}
