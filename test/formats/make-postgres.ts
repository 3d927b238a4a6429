// Usage: TEST_POSTGRES_BIN=… tsx test/formats/make-postgres.ts FOLDER
// Puts the state and the audit that make.ts left in FOLDER/home into PostgreSQL, and dumps that to FOLDER/postgres.sql.
// Use the oldest PostgreSQL at hand, since a newer one reads its dump but not the other way round.
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shipHome } from '../../src/audit/ship/shipper.ts';
import { placeholders } from '../../src/store/driver.ts';
import { openStore } from '../../src/store/index.ts';
import { POSTGRES_BIN, startCluster } from '../fleet/cluster.ts';

const folder = process.argv[2];
const cluster = await startCluster();
try {
  const [home, storeUrl] = [join(cluster.folder, 'home'), await cluster.database()];
  cpSync(join(folder, 'home'), home, { recursive: true });
  const [local, shared] = [openStore({ home, storeUrl: undefined }), openStore({ home, storeUrl })];
  await shared.driver.query('DELETE FROM store_values');
  for (const table of ['store_values', 'stops', 'approvals', 'grants', 'spends', 'marks', 'pins']) {
    for (const values of (await local.driver.query(`SELECT * FROM ${table}`)).map(Object.values)) {
      await shared.driver.query(`INSERT INTO ${table} VALUES (${placeholders(values)})`, ...values);
    }
  }
  await shipHome({ home, storeUrl });
  await Promise.all([local.close(), shared.close()]);
  const dump = execFileSync(join(POSTGRES_BIN, 'pg_dump'), ['--inserts', '--no-owner', '--no-acl', storeUrl]);
  // Without comments and psql's own commands, any client can run it.
  writeFileSync(join(folder, 'postgres.sql'), String(dump).replace(/^(?:--.*|\\.*|)\n/gm, ''));
} finally {
  cluster.remove();
}
