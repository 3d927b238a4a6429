import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { type Budget, COST } from '../limits.ts';
import { findSecrets } from '../secrets.ts';
import { findLabelledSecrets } from '../secrets-labelled.ts';

const NAMES = ['.env', '.env.local', '.env.production'];
const SKIPPED_FOLDER = /^(?:\.|node_modules$)/;
const MOST_FOLDERS = 50;
const LARGEST_FILE = 256 * 1024;

interface SettingsFile {
  path: string;
  text: string;
  secretLines: string;
}

/** The `.env` files that hold a secret, in a folder and down to `depth` below it. */
export function settingsFilesIn(folder: string, depth: number, budget: Budget): SettingsFile[] {
  budget.spend(NAMES.length * COST.lookUp);
  const own = NAMES.map((name) => read(`${folder}/${name}`, budget)).filter((file) => file !== undefined);
  return depth === 0
    ? own
    : own.concat(foldersIn(folder, budget).flatMap((inner) => settingsFilesIn(inner, depth - 1, budget)));
}

function read(path: string, budget: Budget): SettingsFile | undefined {
  const text = existsSync(path) ? textOf(path) : '';
  if (text === '') return undefined;
  budget.spend(COST.glob + 4 * text.length);
  const holdsSecret = (line: string) => findSecrets(line).length > 0 || findLabelledSecrets(line).length > 0;
  const secretLines = text.split('\n').filter(holdsSecret).join('\n');
  return secretLines === '' ? undefined : { path, text, secretLines };
}

function textOf(path: string): string {
  try {
    // Some secret managers put a pipe here, and reading that would wait for ever.
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path, 'utf8') : '';
  } catch {
    // The search could not read it either.
    return '';
  }
}

function foldersIn(folder: string, budget: Budget): string[] {
  const entries = entriesOf(folder);
  budget.spend(COST.glob + entries.length * COST.lookUp);
  const folders = entries.filter((entry) => entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name));
  return folders.slice(0, MOST_FOLDERS).map(({ name }) => `${folder}/${name}`);
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // It is a file, or the search could not enter it either.
    return [];
  }
}
