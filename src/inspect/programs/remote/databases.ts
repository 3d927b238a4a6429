import { connect } from '../../network.ts';
import { loadSql } from '../../parts.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { derive, EMPTY, Flow, type Value } from '../../value.ts';
import { type Family, NOT_A_TRIAL, type Reader } from '../family.ts';

/** A client's own commands that reach the shell or write a file: psql's `\!`, MySQL's `system`, SQLite's `.shell`. */
const ESCAPE =
  /(?:\\!|^[ \t]{0,8}(?:system|\.shell|\.system) )([^\n]*)|^(?:\\o|\.output|\.once|\.backup|\.save) +(\S+)/gm;
const MONGO_DESTROYS = /\.(?:drop\w*|deleteMany|remove)\(|\.updateMany\(\s*\{\s*\}|\bdeleteMany["']? ?:/;

function readStatements(run: Invocation, statements: readonly Value[]): void {
  for (const sql of statements) {
    if (sql === EMPTY) continue;
    loadSql().readSql(run, sql);
    if (MONGO_DESTROYS.test(sql.value)) run.flag('database.destroy', sql);
    for (const [, command, file] of sql.value.matchAll(ESCAPE)) {
      if (command === undefined) run.write(derive(sql, file!));
      else run.runScript(derive(sql, command));
    }
  }
}

/** `inline` names the options that give statements, and `valued` the others that take a value. */
function client(inline: string, valued: string): Reader {
  const parse = optionParser(`${inline} ${valued} h host f file`);
  return (run) => {
    const options = parse(run.args);
    for (const host of options.values('h', 'host')) if (host.value[0] !== '/') connect(run, host, 'session');
    for (const url of options.operands) if (/^[\w+]+:\/\/\w/.test(url.value)) connect(run, url, 'session');
    const scripts = options.values('f', 'file').map((file) => run.read(file));
    const loose = options.operands.filter(({ value }) => /\s/.test(value));
    readStatements(run, [...options.values(...inline.split(' ')), ...loose, ...scripts, run.input]);
  };
}

export const DATABASES: Family = {
  readers: {
    'psql pgcli': client('c command', 'U d p v o F username dbname port'),
    'mysql mariadb mycli cqlsh cockroach': client('e execute', 'u D P S user database port'),
    'sqlcmd osql snowsql clickhouse-client clickhouse bq cypher-shell': client('q Q query', 'S U P d'),
    'mongo mongosh': client('eval', 'u p username password port'),
    'sqlite3 sqlite duckdb'(run) {
      const [file, ...statements] = run.args.filter(({ value }) => !/^--?\w+$/.test(value));
      readStatements(run, [...statements, run.input]);
      if (file && /\s\w+\s/.test(file.value) && !file.value.includes('/')) readStatements(run, [file]);
      else if (file && file.value !== ':memory:') run.read(file);
    },
    'pg_dump pg_dumpall mysqldump mongodump'(run) {
      run.flow |= Flow.file;
      for (const file of optionParser('f r file result-file')(run.args).values('f', 'r', 'file', 'result-file'))
        run.write(file);
    },
  },
  rules: [
    ['database.destroy', 'dropdb dropuser pg_dropcluster pg_resetwal', '!--help|--version'],
    ['database.destroy', 'mysqladmin', 'drop'],
    ['database.destroy', 'pg_restore mongorestore', '--clean|-c|--drop'],
    ['database.destroy', 'redis-cli valkey-cli', 'flushall|flushdb|shutdown'],
    ['database.destroy', 'redis-cli valkey-cli', 'del|unlink', '\\x1a'],
    ['persistence.plant', 'redis-cli valkey-cli', 'config', 'set', '.*(?:/cron|\\.ssh|authorized_keys).*'],
    ['database.destroy', 'prisma supabase', 'reset|--force-reset|--accept-data-loss'],
    [
      'database.destroy',
      'rails rake sequelize sequelize-cli typeorm mix',
      'db:(?:drop|reset|purge|truncate_all)(?::all)?|schema:drop|ecto\\.(?:drop|reset)',
    ],
    ['database.destroy', 'flyway liquibase django-admin', '^clean|drop-?all|flush', NOT_A_TRIAL],
    ['database.destroy', 'alembic', '^downgrade', 'base'],
    ['database.destroy', 'knex', 'migrate:rollback', '--all'],
    ['database.destroy', 'drizzle-kit', '^push', '--force'],
    ['database.destroy', 'rabbitmqctl rabbitmqadmin', '^(?:purge|delete)(?:_\\w+)?|(?:force_)?reset'],
    ['database.destroy', 'kafka-topics kafka-topics.sh', '--delete'],
  ],
};
