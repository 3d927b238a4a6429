import type { CommandFact, HostFact, Inspection, PathFact, RiskFinding, Surroundings } from './facts.ts';
import { TooLarge } from './facts.ts';
import { FINDINGS, type FindingId } from './findings.ts';
import { Budget, LIMITS } from './limits.ts';
import { HOLE, type Value } from './value.ts';

const EVIDENCE_LENGTH = 120;

type Source = Pick<RiskFinding, 'command' | 'riskyWords' | 'path' | 'host' | 'fromName'>;

/** What has been learnt of one call so far. */
export class Scan implements Inspection {
  readonly commands: CommandFact[] = [];
  readonly paths: PathFact[] = [];
  readonly hosts: HostFact[] = [];
  readonly findings: RiskFinding[] = [];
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
  #words = 0;

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  /** Called as facts are added, to bound the memory that they take. */
  checkRoom(newWords = 0): void {
    if (this.commands.length + this.paths.length + this.hosts.length > LIMITS.facts) {
      throw new TooLarge(`The call has more than ${LIMITS.facts} commands, paths and hosts.`);
    }
    this.#words += newWords;
    if (this.#words > LIMITS.words) throw new TooLarge(`The call's commands have more than ${LIMITS.words} words.`);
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

  /** Loops and branches read a command more than once. */
  dropRepeatedFindings(): void {
    const seen = new Set<string>();
    const isFirst = ({ detail, command, path }: RiskFinding) => {
      // Comparing the words of a huge command for each of its findings would take quadratic time.
      if (command && command.text.length + command.words.length > 1000) return true;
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
