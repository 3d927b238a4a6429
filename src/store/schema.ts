/** The name under which the schema's version is kept. */
export const SCHEMA_PART = 'gate';

/** The store's tables. The list only ever grows: a released entry is never edited. */
export function migrations(dialect: 'sqlite' | 'postgres'): string[] {
  // One B-tree instead of two, which halves the pages that a write touches.
  const clustered = dialect === 'sqlite' ? 'WITHOUT ROWID' : '';
  return [
    `CREATE TABLE store_values (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
     INSERT INTO store_values VALUES ('stops_revision', 0), ('swept_at', 0);

     CREATE TABLE stops (
       kind TEXT NOT NULL, subject TEXT NOT NULL, body TEXT NOT NULL, keep_until BIGINT,
       PRIMARY KEY (kind, subject));

     CREATE TABLE approvals (
       token TEXT PRIMARY KEY, binding TEXT NOT NULL, is_open INTEGER NOT NULL,
       request TEXT NOT NULL, progress TEXT NOT NULL, created_at BIGINT NOT NULL, keep_until BIGINT NOT NULL);
     CREATE INDEX open_approvals ON approvals (is_open, binding);

     CREATE TABLE grants (id TEXT PRIMARY KEY, binding TEXT NOT NULL, body TEXT NOT NULL, keep_until BIGINT NOT NULL);
     CREATE INDEX grants_by_binding ON grants (binding);

     CREATE TABLE spends (
       counter TEXT NOT NULL, spent_at BIGINT NOT NULL, amount DOUBLE PRECISION NOT NULL,
       total DOUBLE PRECISION NOT NULL, keep_until BIGINT NOT NULL,
       PRIMARY KEY (counter, spent_at)) ${clustered};

     CREATE TABLE marks (
       scope TEXT NOT NULL, mark TEXT NOT NULL, keep_until BIGINT NOT NULL,
       PRIMARY KEY (scope, mark)) ${clustered};

     CREATE TABLE pins (
       id TEXT PRIMARY KEY, owner TEXT NOT NULL, digest TEXT NOT NULL, changed_digest TEXT, body TEXT NOT NULL);
     CREATE INDEX pins_by_owner ON pins (owner);`,
  ];
}
