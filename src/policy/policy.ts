import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { BoundedMap } from '../bounded-map.ts';
import type { Call } from '../call.ts';
import { readConfig } from '../config.ts';
import type { Role, Surroundings } from '../inspect/facts.ts';
import type { RuleRef } from '../verdict.ts';
import { type Expression, expression } from './compile/conditions.ts';
import { Exception } from './compile/exceptions.ts';
import { RuleIndex } from './compile/rule-index.ts';
import { compileRules } from './compile/rules.ts';
import type { Effect, PolicyDocument } from './parse/schema.ts';
import { withRealPath } from './patterns/disk.ts';
import { Names, toolKey } from './patterns/names.ts';
import { expandHome } from './patterns/paths.ts';

export interface LoadOptions {
  /** Governor's home, which no call may touch. From the environment if left out. */
  home?: string;
  /** The workspace, unless the policy or the call's sandbox names one. The current folder if left out. */
  launchFolder?: string;
  /** An existing folder where the parsed policy is kept, so that later launches need no YAML parser. */
  cacheFolder?: string;
}

/** A policy as it was read from the disk. */
export interface PolicySource {
  file: string | undefined;
  digest: string;
  document: PolicyDocument;
  approverKeys: Record<string, string>;
  capabilityKeys: string[] | undefined;
  /** The policy and the keys that it names, each with its state when it was read. */
  stamps: ReadonlyMap<string, string>;
}

const MAX_SANDBOXES = 256;

export class Policy {
  /** Absolute. Undefined for a fallback. */
  readonly file: string | undefined;
  /** SHA-256 of the file, in hex. */
  readonly digest: string;
  readonly agent: string | undefined;
  readonly defaultEffect: Effect;
  readonly onDeny: 'result' | 'throw';
  readonly auditSync: boolean;
  readonly guardsInput: boolean;
  readonly guardsOutput: boolean;
  /** Some rule sets or tests a mark. */
  readonly usesMarks: boolean;
  /** Issuers' public keys as PEM. Undefined if calls need no token. */
  readonly capabilityKeys: readonly string[] | undefined;
  readonly notify: PolicyDocument['notify'];

  readonly source: PolicySource;
  readonly options: LoadOptions;
  readonly rules: RuleIndex;
  readonly exceptions: readonly Exception[];
  readonly principal: Expression | undefined;
  readonly #roles: { names: Names; roles: Record<string, Role> }[];
  readonly #place: Surroundings;
  readonly #sandboxes = new BoundedMap<string, Surroundings>(MAX_SANDBOXES);

  constructor(source: PolicySource, options: LoadOptions) {
    const { file, document } = source;
    const { rules } = document;
    const { home = readConfig().home, launchFolder = process.cwd() } = options;
    this.file = file;
    this.digest = source.digest;
    this.agent = document.agent;
    this.defaultEffect = document.default ?? 'block';
    this.onDeny = document.onDeny ?? 'result';
    this.auditSync = document.audit?.sync ?? false;
    this.guardsInput = rules.some(({ kind }) => kind?.includes('input'));
    this.guardsOutput = rules.some(({ kind }) => kind?.includes('output'));
    this.usesMarks = rules.some(({ mark, after, unless }) => mark ?? after ?? unless?.after);
    this.capabilityKeys = source.capabilityKeys;
    this.notify = document.notify;

    this.source = source;
    this.options = { ...options, home, launchFolder };
    this.rules = new RuleIndex(compileRules(rules, file ?? '', source.approverKeys));
    this.exceptions = (document.exceptions ?? []).map((exception) => new Exception(exception));
    this.principal = document.principal === undefined ? undefined : expression(document.principal);
    // Exact names come last, so that they win over patterns.
    this.#roles = Object.entries(document.tools ?? {})
      .map(([name, roles]) => ({ names: new Names([name], toolKey), roles }))
      .sort((a, b) => a.names.exact.size - b.names.exact.size);
    this.#place = {
      workspace: document.workspace?.map((folder) => besidePolicy(file ?? '', folder)) ?? [resolve(launchFolder)],
      userHome: homedir(),
      governorHome: resolve(home),
      governorFiles: [...source.stamps.keys()].flatMap(withRealPath),
    };
  }

  placeOf({ sandboxRoot }: Pick<Call, 'sandboxRoot'>): Surroundings {
    if (sandboxRoot === undefined || this.source.document.workspace) return this.#place;
    let place = this.#sandboxes.get(sandboxRoot);
    if (!place) this.#sandboxes.set(sandboxRoot, (place = { ...this.#place, workspace: [resolve(sandboxRoot)] }));
    return place;
  }

  rolesOf(toolKeys: readonly string[]): Record<string, Role> | undefined {
    let found: Record<string, Role> | undefined;
    for (const { names, roles } of this.#roles) {
      if (toolKeys.some((key) => names.has(key))) found = found ? { ...found, ...roles } : roles;
    }
    return found;
  }
}

/** Folders and keys that a policy names are relative to the policy's own folder. */
export function besidePolicy(file: string, path: string): string {
  return resolve(dirname(file), expandHome(path, homedir()));
}

const fallbackDigest = (defaultEffect: Effect) => hash('sha256', `default: ${defaultEffect}\n`);

/** Whether a recorded digest is that of a policy that someone wrote, and not of a launch that had none. */
export function isWrittenPolicy(digest: string): boolean {
  return digest !== fallbackDigest('review');
}

/** The policy when there is no file: one effect for every call, above the risk floor. */
export function fallbackPolicy(defaultEffect: Effect, options: LoadOptions = {}): Policy {
  const digest = fallbackDigest(defaultEffect);
  const document = { default: defaultEffect, rules: [], keyFiles: [], tests: [], warnings: [] };
  const keys = { approverKeys: {}, capabilityKeys: undefined };
  return new Policy({ file: undefined, digest, document, ...keys, stamps: new Map() }, options);
}

/** Whether an exception for the call's tool silences a finding that belongs to no command, such as a screen's. */
export function isExcepted(policy: Policy, call: Call, findingId: string): boolean {
  return policy.exceptions.some((exception) => exception.silences(findingId, call));
}

/** The rules whose `resource` fits none of these tools: most often a misspelt name. */
export function idleRules(policy: Policy, toolNames: Iterable<string>): RuleRef[] {
  const keys = [...toolNames].map(toolKey);
  return policy.rules.all.filter(({ selectors }) => !selectors.fitsTool(keys)).map(({ ref }) => ref);
}
