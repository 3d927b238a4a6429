import { onFirstUse } from '../../src/dist.ts';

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

/** The URL of a file in some package, with no hook's mark on it. */
export const INSTALLED_MODULE = /^file:[^?#]*\/node_modules\/[^?#]*\.m?js$/;

const PACKAGE_FILE = new RegExp(`^(.*/node_modules/(${PACKAGES.join('|')}))/dist/(.+)\\.[cm]?js$`);

/** Takes a path or a URL, and answers in kind. */
export function packageFileOf(location: string): PackageFile | undefined {
  const [, folder, name, file] = PACKAGE_FILE.exec(location.replaceAll('\\', '/')) ?? [];
  return folder && name && file ? { folder, name, file } : undefined;
}

/** The patch table and all behind it. A process that uses none of these packages never loads it. */
export const attachment = onFirstUse<typeof import('./attach.ts')>('attach');
