import { expect, onTestFinished, test } from 'vitest';
import { openConnection, withoutWaiting } from '../../src/store/sqlite/connection.ts';
import { agentScript } from '../gate/support.ts';
import { project } from '../support/cli.ts';

test("opening the store makes at most one diagnostic report, and leaves the agent's settings alone", async () => {
  const script = agentScript(`
    const { getReport } = process.report;
    const networkLeftOut = [];
    const counting = (process.report.getReport = () => (networkLeftOut.push(process.report.excludeNetwork), getReport()));
    const { decision } = await gate.decide({ tool: 'search' });
    console.log(decision, networkLeftOut.join(), process.report.getReport === counting, process.report.excludeNetwork);`);
  const { stdout } = await project({ 'security.yaml': 'default: allow', 'agent.cjs': script }).node(['agent.cjs']);
  expect(stdout).toMatch(/^permit (true)? true false\n$/);
});

test('a write that can be done without gives way to a lock, and leaves the usual patience to the next', () => {
  const { home } = project();
  const [holder, writer] = [openConnection(home, 'test', []), openConnection(home, 'test', [])];
  onTestFinished(() => [holder, writer].forEach((connection) => connection.close()));
  const patience = () => Object.values(writer.prepare('PRAGMA busy_timeout').all()[0])[0];
  const usual = patience();
  holder.exec('BEGIN EXCLUSIVE');
  const write = () => {
    expect(patience()).toBeLessThan(usual / 100);
    writer.exec('DELETE FROM schema_versions');
  };
  expect(() => withoutWaiting(writer, write)).toThrow('locked');
  expect(patience()).toBe(usual);
});
