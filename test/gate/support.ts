import { generateKeyPairSync } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { openAudit } from '../../src/audit/write/writer.ts';
import { listApprovals } from '../../src/gate/review/answers.ts';
import { openStore } from '../../src/store/index.ts';
import { jsonLines, project, ROOT } from '../support/cli.ts';

export const LIBRARY = join(ROOT, 'dist', 'index.cjs');
export const library = createRequire(import.meta.url)(LIBRARY);

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 15 });

export function keyFiles(...names) {
  return Object.fromEntries(
    names.flatMap((name) => {
      const { publicKey, privateKey } = generateKeyPairSync('ed25519');
      return [
        [`${name}.pub`, publicKey.export({ type: 'spki', format: 'pem' })],
        [`${name}.key`, privateKey.export({ type: 'pkcs8', format: 'pem' })],
      ];
    }),
  );
}

export const policyText = (body) => `apiVersion: governor/v1\nagent: bot\n${body}\n`;

/** A project with this policy, a gate on it, and an operator on a connection of its own. */
export async function governed(body, { files = {}, ...options } = {}) {
  const site = project({ 'security.yaml': policyText(body), ...files });
  const { dir, home } = site;
  const opened = [];
  const store = openStore({ home, storeUrl: undefined });
  const audit = openAudit({ home });
  onTestFinished(async () => {
    for (const each of [...opened, audit, store]) await each.close();
  });

  async function another(overrides = {}) {
    const policy = await library.loadPolicy(join(dir, 'security.yaml'), { home, launchFolder: dir });
    const gate = await library.createGate({ policy, home, ...options, ...overrides });
    opened.push(gate);
    return gate;
  }

  return {
    ...site,
    gate: await another(),
    another,
    store,
    operator: { store, audit, by: 'tester' },
    /** The pending requests, once there are this many. */
    pending: (count = 1) =>
      eventually(async () => {
        const views = await listApprovals(store);
        expect(views).toHaveLength(count);
        return views;
      }),
    json: async (...args) => jsonLines((await site.governor([...args, '--json'])).stdout),
    events: () => site.auditLines().filter(({ event }) => event),
    decisions: () => site.auditLines().filter(({ reasonCode }) => reasonCode),
  };
}

export const codeOf = async (verdict) => (await verdict).reasonCode;

/** A script with `gate` open on the project's policy. */
export const agentScript = (body, options = {}) => `
  const { createGate, loadPolicy } = require(${JSON.stringify(LIBRARY)});
  (async () => {
    const gate = await createGate({ policy: await loadPolicy('security.yaml'), ...${JSON.stringify(options)} });
    ${body}
  })();
`;
