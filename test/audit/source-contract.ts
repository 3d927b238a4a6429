import { expect, onTestFinished, test, vi } from 'vitest';
import { compareRecords } from '../../src/audit/read/filter.ts';
import { openAuditSource } from '../../src/audit/read/query.ts';
import { openAudit } from '../../src/audit/write/writer.ts';
import { entry } from './support.ts';

async function collect(records: AsyncIterable<any>) {
  const all = [];
  for await (const record of records) all.push(record);
  return all;
}

/** What every `AuditSource` must do. `emptyAudit` gives the configuration of one without records. */
export function sourceContract(emptyAudit: () => any) {
  async function filled(write: (writers: any[]) => void) {
    const config = await emptyAudit();
    const writers = [0, 1, 2].map(() => openAudit({ ...config, rotateBytes: 100_000 }));
    write(writers);
    for (const writer of writers) writer.close();
    for (const writer of writers) await writer.flush();
    const source = await openAuditSource(config);
    onTestFinished(() => source.close());
    return { source, config };
  }

  test('merges chains by time, both ways, and pages without gaps or repeats', async () => {
    const { source } = await filled((writers) => {
      for (let n = 0; n < 1500; n++) {
        const text = n % 500 === 0 ? Array(5).fill('é'.repeat(16_000)) : '';
        writers[(n * n) % 3].recordDecision(entry('tool', { n, text }));
      }
    });
    const all = await collect(source.list());
    expect(new Set(all.map(({ args }) => args.n)).size).toBe(1500);
    expect(all).toEqual(all.toSorted(compareRecords));
    const receipts = all.map(({ receiptId }) => receiptId);
    for (const newestFirst of [false, true]) {
      const paged = [];
      for (
        let page;
        (page = await collect(source.list({}, { newestFirst, limit: 400, after: paged.at(-1) }))).length;
      ) {
        paged.push(...page);
      }
      expect(paged.map(({ receiptId }) => receiptId)).toEqual(newestFirst ? receipts.toReversed() : receipts);
    }
    const [since, until] = [all[300].time, all[1200].time];
    const window = await collect(source.list({ since: Date.parse(since), until: Date.parse(until) }));
    expect(window.length).toBe(all.filter(({ time }) => time >= since && time < until).length);
    expect(await source.find(all[700].receiptId)).toEqual(all[700]);
    expect(await source.find('0123456789abcdef-0')).toBeUndefined();
  });

  test('filters by a field itself, not by text that looks like it', async () => {
    const { source } = await filled(([writer]) => {
      writer.recordDecision(entry('Notify.Send', { decision: 'deny', tool: 'other', nul: '\0' }));
      writer.recordDecision(entry('other', { note: 'Say "100%" Zoë' }, 'deny', { agentId: "o'neil?" }));
      writer.recordEvent({ event: 'halt', by: 'ops', details: {} });
    });
    const seqs = async (filter) => (await collect(source.list(filter))).map(({ seq }) => seq);
    expect(await seqs({ decision: 'deny' })).toEqual([1]);
    expect(await seqs({ tool: 'other' })).toEqual([1]);
    expect(await seqs({ tool: 'notify_s*' })).toEqual([0]);
    expect(await seqs({ agentId: "o'neil?" })).toEqual([1]);
    expect(await seqs({ search: 'say "100%" ZOË' })).toEqual([1]);
    expect(await seqs({ type: 'event' })).toEqual([2]);
    expect(await seqs({ observed: true })).toEqual([]);
  });

  test('follows new records only, in old chains and new', async () => {
    const { source, config } = await filled(([writer]) => writer.recordDecision(entry('old')));
    const stop = new AbortController();
    const live = await source.follow({ decision: 'permit' }, stop.signal);
    const seen = [];
    const following = (async () => {
      for await (const record of live) seen.push(record.tool);
    })();
    const writer = openAudit(config);
    writer.recordDecision(entry('first'));
    await vi.waitFor(() => expect(seen).toEqual(['first']), 10_000);
    writer.recordDecision(entry('refused', {}, 'deny'));
    writer.recordDecision(entry('second'));
    await vi.waitFor(() => expect(seen).toEqual(['first', 'second']), 10_000);
    stop.abort();
    await following;
    writer.close();
    await writer.flush();
  });
}
