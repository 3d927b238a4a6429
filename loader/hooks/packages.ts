import { requireDist } from '../../src/dist.ts';
import type * as Attach from './attach.ts';

export const PACKAGES = [
  '@openai/agents-core',
  '@openai/agents-realtime',
  '@modelcontextprotocol/sdk',
  '@modelcontextprotocol/client',
];

export interface PackageFile {
  name: string;
  folder: string;
  /** Below `dist/`, without its extension. */
  file: string;
}

const PACKAGE_FILE = new RegExp(`^(.*/node_modules/(${PACKAGES.join('|')}))/dist/(.+)\\.[cm]?js$`);

/** Takes a path or a URL, and answers in kind. */
export function packageFileOf(location: string): PackageFile | undefined {
  const [, folder, name, file] = PACKAGE_FILE.exec(location.replaceAll('\\', '/')) ?? [];
  return folder && name && file ? { folder, name, file } : undefined;
}

let loaded: typeof Attach | undefined;

/** The patch table and all behind it. A process that uses none of these packages never loads it. */
export function attachment(): typeof Attach {
  return (loaded ??= requireDist('attach') as typeof Attach);
}
