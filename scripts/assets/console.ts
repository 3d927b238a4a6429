// What `governor serve` loads by path: the console's page, and the thread that reads the audit for it.
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { thirdPartyNotices } from '../notices.ts';

const SOURCE = 'src/server/console';
const STYLES = ['base', 'frame', 'call', 'timeline'];

const [page] = await Promise.all([
  build({
    input: `${SOURCE}/main.tsx`,
    platform: 'browser',
    tsconfig: `${SOURCE}/tsconfig.json`,
    output: { file: 'dist/console/console.js', minify: true },
  }),
  build({
    input: 'src/server/reading/worker.ts',
    platform: 'node',
    external: ['libsql', 'pg', /^node:/],
    output: { file: 'dist/audit-reader.cjs', format: 'cjs', dynamicImportInCjs: false, codeSplitting: false },
  }),
]);

const styles = STYLES.map((name) => readFileSync(`${SOURCE}/styles/${name}.css`, 'utf8'));
writeFileSync('dist/console/console.css', styles.join('\n'));
for (const name of ['index.html', 'icon.svg']) copyFileSync(`${SOURCE}/${name}`, `dist/console/${name}`);
appendFileSync('dist/THIRD-PARTY-NOTICES.txt', `\n\n${thirdPartyNotices(page.output[0].moduleIds)}`);
