import type { Finding, Tier } from '../verdict.ts';

export const ROLES = ['shell', 'powershell', 'path', 'url', 'sql', 'text'] as const;

/** What an argument is. */
export type Role = (typeof ROLES)[number];

/** Where a call would run. All paths are absolute. Keep one object for many calls: it may key caches. */
export interface Surroundings {
  /** Relative paths start at the first. */
  workspace: readonly string[];
  userHome: string;
  governorHome: string;
  /** The active policy and the keys that it names: writing one is tampering. */
  governorFiles: readonly string[];
}

/** One simple command. A wrapper and what it runs are both listed: `sudo rm x` gives `sudo rm x` and `rm x`. */
export interface CommandFact {
  /** The program, then its arguments, unquoted. A word that cannot be resolved is null. */
  words: readonly (string | null)[];
  /** As it was written, for explanations. */
  text: string;
  /** True if it needs no allow of its own: `cd`, or a plain wrapper (`bash -c`, `timeout`) whose command is listed. */
  transparent: boolean;
  /** The command that runs it: `sudo rm x` for `rm x`. */
  wrapper?: CommandFact | undefined;
}

export interface PathFact {
  /** Absolute, after `workdir`, `cd` and `..`; it may hold a shell glob if `isGlob`. Null if it cannot be resolved. */
  path: string | null;
  /** Where symlinks lead, if that is somewhere else. */
  realPath?: string;
  text: string;
  access: 'read' | 'write';
  /** What is inside it is touched too, as when a folder is moved, deleted or searched. */
  recursive: boolean;
  isGlob: boolean;
}

export interface HostFact {
  /** Lower case, without port; addresses in their usual spelling. Null if it cannot be resolved. */
  host: string | null;
  text: string;
}

export interface RiskFinding extends Finding {
  /** The command that earned it, if one did. */
  command?: CommandFact;
  /** Indexes into `command.words` of what makes it red. An allow that spells all of them out covers it. */
  riskyWords?: readonly number[];
  /** The path or host that earned it, if one did. */
  path?: PathFact;
  host?: HostFact;
  /** Only the tool's name speaks for it. */
  fromName?: boolean;
  /** Tampering with governor: no exception lifts it. */
  absolute?: boolean;
}

/** What a call would do. */
export interface Inspection {
  commands: readonly CommandFact[];
  paths: readonly PathFact[];
  hosts: readonly HostFact[];
  /** The distinct openings of its SQL statements, without their values: `DROP TABLE USERS`. The first 1,000. */
  statements?: ReadonlySet<string> | undefined;
  /** The kinds of key in what it sends, such as `github-token`. Never the keys themselves. */
  secrets?: ReadonlySet<string> | undefined;
  /** Red and black only. */
  findings: readonly RiskFinding[];
  /** The tier without the findings, for when exceptions silence them. */
  baseTier: Extract<Tier, 'green' | 'yellow'>;
}
