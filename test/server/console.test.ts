import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startScene } from './scene.ts';
import { startServer, until } from './support.ts';

const CHROMIUM = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));
/** A folder to save pictures in. docs/console.png is its approvals-light.png. */
const SCREENSHOTS = process.env.TEST_SCREENSHOTS;
const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

describe.skipIf(!CHROMIUM)('the console in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  /** Fails the test on a script error, a breach of the page's policy, or a request to anywhere else. */
  async function open({ url, operator }, options = {}, hash = `#credential=${operator}`) {
    const context = await browser.newContext({ viewport: { width: 1200, height: 760 }, ...options });
    const page = await context.newPage();
    const faults: string[] = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (said) => /Content Security|Trusted/.test(said.text()) && faults.push(said.text()));
    page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`${url}/${hash}`);
    return page;
  }
  const shoot = (page: Page, name: string) =>
    SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  const see = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
  const click = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true }).first().click();

  test('an operator answers requests, reads the timeline, accepts a pin and checks the chain', async () => {
    const scene = await startScene();
    const page = await open(scene);
    await see(page, 'Latest denials');
    await see(page, /^peak/);
    expect(page.url()).toBe(`${scene.url}/`);
    expect(await page.title()).toBe('(3) governor');
    expect(await page.locator('mark').allTextContents()).toEqual(['git push --force origin main']);
    expect(await page.locator('.line.removed').allTextContents()).toEqual(['-  return net * (1 + order.taxRate);']);
    await see(page, 'over-a-thousand');
    await shoot(page, 'approvals-light');

    // By keyboard alone.
    for (const key of ['j', 'a', 'Enter']) await page.keyboard.press(key);
    expect(await scene.push).toMatchObject({ reasonCode: 'permit.approved', reason: 'Approved by on-call.' });
    await until(async () => expect(await page.locator('article').count()).toBe(2));
    for (const key of ['j', 'd']) await page.keyboard.press(key);
    await page.locator('input:focus').waitFor();
    await page.keyboard.type('add a test first\n');
    expect(await scene.patch).toMatchObject({
      reasonCode: 'deny.rejected',
      reason: expect.stringContaining('add a test first'),
    });

    await until(async () => expect(await page.locator('article').count()).toBe(1));
    await page.getByLabel('What to approve').selectOption('1h');
    await see(page, 'Also allows');
    await click(page, 'Approve');
    await see(page, 'Nothing is waiting');
    await click(page, 'Revoke');
    await page.getByText('Lasting approvals').waitFor({ state: 'detached' });

    await page.keyboard.press('2');
    await until(async () => expect(await page.locator('.records li').count()).toBe(50));
    await see(page, /^peak/);
    await shoot(page, 'timeline-light');
    await click(page, 'Show older');
    await until(async () =>
      expect(new Set(await page.locator('.records a').evaluateAll((links) => links.map((a) => a.href))).size).toBe(100),
    );
    await click(page, 'Denied');
    await page.getByLabel('Search').fill('RM -RF');
    await until(async () => expect(await page.locator('.records li').count()).toBe(1));
    await page.locator('.records a').click();
    await see(page, 'The risk floor');
    await see(page, `governor audit show ${scene.denied.receiptId}`);
    await shoot(page, 'receipt-light');
    await page.keyboard.press('Escape');

    await page.getByRole('link', { name: /pins/i }).click();
    await see(page, 'and the shared archive');
    await shoot(page, 'pins-light');
    await click(page, 'Accept the change');
    await see(page, 'No tool has changed');

    await page.keyboard.press('4');
    await see(page, 'Every chain verifies');
    await shoot(page, 'chain-light');
    const folder = join(scene.place.home, 'audit');
    const file = join(folder, readdirSync(folder).sort()[0]);
    writeFileSync(file, readFileSync(file, 'utf8').replace('annual plans', 'annual plant'));
    await click(page, 'Verify now');
    await see(page, 'The audit fails verification');
  });

  test('on a phone in the dark, nothing overflows and the kill switch works', async () => {
    const scene = await startScene();
    const page = await open(scene, { ...PHONE, colorScheme: 'dark' });
    for (const [name, sign] of [
      ['approvals', 'mark'],
      ['timeline', '.records a'],
      ['pins', '.added'],
      ['chain', '.result'],
    ]) {
      await page.locator('nav').getByText(name).tap();
      await page.locator(sign).first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
      await shoot(page, `${name}-phone`);
    }
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(14, 16, 20)');

    await click(page, 'Halt');
    await page.getByLabel('Reason').fill('bad deploy');
    await shoot(page, 'halt-phone');
    await click(page, 'Halt every agent');
    await see(page, 'Every agent is halted.');
    expect(await scene.push).toMatchObject({ reasonCode: 'deny.halted' });
    await page.setViewportSize({ width: 1200, height: 760 });
    await page.locator('nav').getByText('timeline').tap();
    await see(page, /^peak/);
    await shoot(page, 'halted-dark');
    await click(page, 'Resume…');
    await click(page, 'Resume every agent');
    await until(async () => expect(await scene.decide({ tool: 'search_docs' })).toMatchObject({ decision: 'permit' }));
  });

  test('signs in, shows hostile arguments as text as they arrive, and says when it is cut off', async () => {
    const server = await startServer({ policy: 'apiVersion: governor/v1\ndefault: review\n' });
    const page = await open(server, {}, '');
    await page.getByLabel('Operator credential').fill(server.agent);
    await click(page, 'Sign in');
    await see(page, 'This takes the operator role');
    await shoot(page, 'sign-in-light');
    await page.getByLabel('Operator credential').fill(` ${server.operator} `);
    await click(page, 'Sign in');
    await see(page, 'Nothing is waiting');

    const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
    const command = `echo start${'\n'.repeat(3000)}git push --force\necho done`;
    const args = { [markup]: markup, file: 'report\u202efdp.exe\u{e0041}', command, wide: 'x'.repeat(2_000_000) };
    await server.decide({ tool: `shell${markup}`, agent: markup, args, deferTimeoutMs: 0 });
    await see(page, '"report\\u{202e}fdp.exe\\u{e0041}"');
    expect(await page.locator('article dt').first().textContent()).toBe(markup);
    expect(await page.locator('main img, main script').count()).toBe(0);
    expect(await page.locator('mark').allTextContents()).toEqual(['git push --force']);
    expect(await page.locator('.fold').allTextContents()).toEqual([
      '2,980 more lines not shown',
      '1 more line not shown',
      '981 more lines not shown',
    ]);
    await shoot(page, 'hostile-light');

    server.process.child.kill('SIGTERM');
    await see(page, 'What is shown may be out of date');
  });
});
