import type { Call } from '../../call.ts';
import type { CommandFact, Inspection, RiskFinding, Surroundings } from '../../inspect/facts.ts';
import { inspect } from '../../inspect/index.ts';
import { needsCover } from '../decide/matching.ts';
import type { ExceptionDocument } from '../parse/schema.ts';
import { operatorIn } from '../patterns/command-pattern.ts';
import { CommandSelector } from '../patterns/commands.ts';
import { toolKeysOf } from '../patterns/names.ts';
import { Selectors, type Situation } from './selectors.ts';

/** One entry of `exceptions`. */
export class Exception {
  readonly #finding: string;
  readonly #scope: Selectors;
  readonly #lines: readonly string[] | undefined;
  readonly #patterns: CommandSelector;
  readonly #inspected = new WeakMap<Surroundings, Inspection[]>();

  constructor({ finding, resource, server, commands }: ExceptionDocument) {
    this.#finding = finding;
    this.#scope = new Selectors({ resource, server }, true);
    this.#lines = commands;
    this.#patterns = new CommandSelector(commands?.filter((line) => !operatorIn(line)) ?? []);
  }

  /** For findings that belong to no command, such as a screen's. */
  silences(findingId: string, call: Call): boolean {
    return !this.#lines && this.#concerns(findingId, call);
  }

  lifts(finding: RiskFinding, { call, inspection, place }: Situation): boolean {
    if (finding.absolute || !this.#concerns(finding.id, call)) return false;
    if (finding.tier !== 'black') {
      if (!this.#lines || (finding.command && this.#patterns.covers(finding.command))) return true;
    }
    return this.#inspectedIn(place).some((written) => isWrittenOut(finding, inspection, written));
  }

  #concerns(findingId: string, call: Call): boolean {
    return findingId === this.#finding && this.#scope.fitsTool(toolKeysOf(call)) && this.#scope.fitsOrigin(call);
  }

  #inspectedIn(place: Surroundings): Inspection[] {
    let inspections = this.#inspected.get(place);
    if (!inspections) {
      inspections = (this.#lines ?? []).map((line) => inspect(shellCall(line), place));
      this.#inspected.set(place, inspections);
    }
    return inspections;
  }
}

export function shellCall(line: string): Call {
  return { tool: 'shell', kind: 'shell', args: { commands: [line] } };
}

/** The exception's own line must earn the very same finding: `sh` alone does not excuse whatever is piped into it. */
function isWrittenOut(finding: RiskFinding, actual: Inspection, written: Inspection): boolean {
  const isSameFinding = (other: RiskFinding) =>
    other.id === finding.id &&
    other.path?.path === finding.path?.path &&
    other.host?.host === finding.host?.host &&
    isSameCommand(other.command, finding.command);
  if (!written.findings.some(isSameFinding)) return false;

  const isListedIn = (inspection: Inspection) => (command: CommandFact) =>
    !needsCover(command) || inspection.commands.some((other) => isSameCommand(command, other));
  if (!written.commands.every(isListedIn(actual))) return false;
  // Where the finding comes of several commands together, one more could feed them something else.
  const standsAlone = finding.command && written.commands.filter(({ wrapper }) => !wrapper).length === 1;
  return standsAlone || actual.commands.every(isListedIn(written));
}

function isSameCommand(a: CommandFact | undefined, b: CommandFact | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.words.includes(null) && a.text !== b.text) return false;
  return a.words.length === b.words.length && a.words.every((word, index) => word === b.words[index]);
}
