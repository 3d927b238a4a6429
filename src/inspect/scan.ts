import { TooLarge } from '../errors.ts';
import type { CommandFact, HostFact, Inspection, PathFact, RiskFinding, Surroundings } from './facts.ts';
import { FINDINGS, type FindingId } from './findings.ts';
import { Budget, LIMITS } from './limits.ts';
import { findSecrets, type Secret } from './secrets.ts';
import { HOLE, type Value } from './value.ts';

const EVIDENCE_LENGTH = 120;
/** Comparing the words of a huge command for each of its findings would take quadratic time. */
const LONGEST_COMPARED = 1000;

type Source = Pick<RiskFinding, 'command' | 'riskyWords' | 'path' | 'host' | 'fromName'>;

/** What has been learnt of one call so far. */
export class Scan implements Inspection {
  readonly commands: CommandFact[] = [];
  readonly paths: PathFact[] = [];
  readonly hosts: HostFact[] = [];
  readonly findings: RiskFinding[] = [];
  statements: Set<string> | undefined;
  secrets: Set<string> | undefined;
  baseTier: Inspection['baseTier'] = 'green';

  readonly budget = new Budget();
  readonly surroundings: Surroundings;
  /** What the call has put in files so far, by path, so that writing a script and running it hides nothing. */
  files: Map<string, Value> | undefined;
  /** The links that the call has made so far, with their targets. */
  links: Map<string, string> | undefined;
  /** The command whose inner command or script is being read. */
  wrapper: CommandFact | undefined;
  /** Traps, which are read when their script ends, with the variables that it has by then. */
  traps: (() => void)[] | undefined;
  /** Something in a command suggests PowerShell or cmd. */
  looksLikeWindows = false;

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  flag(id: FindingId, evidence: string, source: Source = {}): void {
    const { tier, summary } = FINDINGS[id];
    const shown = evidence.length > EVIDENCE_LENGTH ? `${evidence.slice(0, EVIDENCE_LENGTH)}…` : evidence;
    const finding: RiskFinding = { id, tier, detail: `${summary}: ${shown.replaceAll(HOLE, '…')}`, ...source };
    if (id.startsWith('governor.') && tier === 'black') finding.absolute = true;
    if (this.findings.push(finding) > LIMITS.findings) {
      throw new TooLarge(`The call does more than ${LIMITS.findings} risky things.`);
    }
  }

  /** Finds the keys in a text that the call sends. */
  noteSecrets(text: string): Secret[] {
    const secrets = findSecrets(text);
    for (const { kind } of secrets) (this.secrets ??= new Set()).add(kind);
    return secrets;
  }

  /** Loops and branches read a command more than once. */
  dropRepeatedFindings(): void {
    const seen = new Set<string>();
    const isFirst = ({ detail, command, path }: RiskFinding) => {
      if (command && command.text.length + command.words.length > LONGEST_COMPARED) return true;
      const key = JSON.stringify([detail, path?.path, command?.words, command?.wrapper?.words[0]]);
      return seen.size < seen.add(key).size;
    };
    this.keep({ findings: this.findings.splice(0) }, isFirst);
  }

  /** Reads something that may not be what the call does, and gives what it found without keeping it. */
  suppose(read: () => void): Omit<Inspection, 'baseTier'> {
    const { commands, paths, hosts, findings, looksLikeWindows } = this;
    const before = [commands.length, paths.length, hosts.length, findings.length] as const;
    read();
    this.looksLikeWindows = looksLikeWindows;
    return {
      commands: commands.splice(before[0]),
      paths: paths.splice(before[1]),
      hosts: hosts.splice(before[2]),
      findings: findings.splice(before[3]),
    };
  }

  /** Reads something that is known not to deserve one finding. */
  excuse(id: FindingId, read: () => void): void {
    const first = this.findings.length;
    read();
    this.keep({ findings: this.findings.splice(first) }, (finding) => finding.id !== id);
  }

  /** Keeps what was supposed, but for its commands: those are not what a policy has to allow. */
  keep(
    { paths = [], hosts = [], findings = [] }: Partial<Inspection>,
    wanted: (finding: RiskFinding) => boolean = () => true,
  ): void {
    for (const path of paths) this.paths.push(path);
    for (const host of hosts) this.hosts.push(host);
    for (const finding of findings) if (wanted(finding)) this.findings.push(finding);
  }
}
