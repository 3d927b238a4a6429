import { basename, join } from 'node:path';
import type { Call } from '../../call.ts';
import { TooLarge } from '../../errors.ts';
import type { HostFact, Inspection, PathFact } from '../../inspect/facts.ts';
import { reach } from '../../inspect/paths/glob.ts';
import { isWithin } from '../../inspect/paths/spelling.ts';
import { isLoopback } from '../../listening.ts';
import { allowsHost, type Policy } from '../../policy/index.ts';
import { isFolder } from '../../policy/patterns/disk.ts';
import { denial, type Finding, type Verdict } from '../../verdict.ts';
import type { Mark, Marks } from '../conversations.ts';
import type { AssessedMatter } from '../ruling.ts';
import { type Fingerprint, findFingerprints, fingerprintOf } from './fingerprints.ts';
import { eachString, type Sighting } from './harvest.ts';

const MAX_TRACKED = 10_000;

/** The hosts that a call reaches which are neither this machine nor named by an allow. */
export function strangers(policy: Policy, call: Call, { hosts }: Inspection): HostFact[] {
  return hosts.filter(({ host }) => host === null || !(isLoopback(host) || allowsHost(policy, call, host)));
}

/** Denies a call that would carry a secret of its conversation to one of `hosts`. */
export function leakDenial(
  { call, assessment }: AssessedMatter,
  hosts: readonly HostFact[],
  marks: Marks,
): Verdict | undefined {
  if (marks.overflow.size > 0) {
    throw new TooLarge(
      `This conversation has seen over ${MAX_TRACKED} secrets, so it may reach only hosts that a rule allows.`,
    );
  }
  const carried = secretsIn(call, marks);
  const file = assessment.inspection.paths.find((fact) => readsMarkedFile(fact, marks));
  const mayReturnTo = (host: string | null, { digest }: Fingerprint) =>
    carried.some((print) => print.digest === digest && print.origin === host);
  const target = hosts.find(({ host }) => file !== undefined || carried.some((print) => !mayReturnTo(host, print)));
  if (!target) return undefined;

  const what = file ? `${file.text}, to which a secret was copied,` : 'a secret seen earlier in this conversation';
  const detail = `sends ${what} to ${target.host ?? 'a host that cannot be resolved'}`;
  const finding: Finding = { id: 'flow.secret', tier: 'black', detail };
  const { verdict } = assessment;
  const raised: Verdict = { ...verdict, tier: 'black', findings: [finding, ...verdict.findings] };
  return denial('deny.risk', 'risk', `It ${detail}, and no rule allows that host.`, raised);
}

/** The files that a call would copy a secret to. */
export function copyMarks({ call, assessment: { inspection } }: AssessedMatter, marks: Marks): Mark[] {
  const sources = [
    ...inspection.findings.flatMap(({ path }) => (path?.access === 'read' ? [path] : [])),
    ...inspection.paths.filter((fact) => readsMarkedFile(fact, marks)),
  ];
  if (sources.length === 0 && secretsIn(call, marks).length === 0) return [];
  const sourcePaths = new Set(sources.flatMap(placesOf));
  const files = inspection.paths
    .filter(({ access }) => access === 'write')
    .flatMap(placesOf)
    .filter((target) => !sourcePaths.has(target) && !target.startsWith('/dev/'))
    // In a folder that is already there, only the copy is marked.
    .flatMap((target) => (isFolder(target) ? [...sourcePaths].map((path) => join(target, basename(path))) : [target]));
  const news = [...new Set(files)].filter((file) => !marks.file.has(file)).map((file): Mark => ['file', file]);
  return withinLimit(news, marks);
}

/** What to remember of the secrets in a call's result. */
export function secretMarks(
  sightings: readonly Sighting[],
  { commands, paths, hosts }: Inspection,
  marks: Marks,
): Mark[] {
  // Only when nothing else could have produced the result is the host known to have handed the secret out.
  const isPlainRequest =
    hosts.length === 1 && paths.length === 0 && commands.filter(({ transparent }) => !transparent).length <= 1;
  const origin = (isPlainRequest && hosts[0]?.host) || undefined;
  const distinct = new Map(sightings.map((sighting) => [sighting.secret, sighting]));
  const known = new Set(fingerprintsOf(marks).map(({ digest }) => digest));
  const prints = [...distinct.values()]
    .slice(0, MAX_TRACKED + 1)
    .map(({ secret, host }) => fingerprintOf(secret, host ?? origin));
  // Where a secret was first seen settles where it may go: a host cannot earn one by echoing it.
  return withinLimit(
    prints.filter(({ digest }) => !known.has(digest)).map((print) => ['secret', JSON.stringify(print)]),
    marks,
  );
}

function withinLimit(news: Mark[], marks: Marks): Mark[] {
  return marks.secret.size + marks.file.size + news.length > MAX_TRACKED ? [['overflow', '']] : news;
}

function fingerprintsOf(marks: Marks): Fingerprint[] {
  return [...marks.secret].map((text) => JSON.parse(text) as Fingerprint);
}

function secretsIn(call: Call, marks: Marks): Fingerprint[] {
  if (marks.secret.size === 0) return [];
  const texts: string[] = [];
  eachString(call.args, (text) => texts.push(text));
  return [...findFingerprints(texts, fingerprintsOf(marks))];
}

function placesOf({ path, realPath }: PathFact): string[] {
  return [path, realPath].filter((place) => typeof place === 'string');
}

function readsMarkedFile(fact: PathFact, marks: Marks): boolean {
  if (marks.file.size === 0 || fact.access !== 'read') return false;
  const touches = (place: string, file: string) => {
    if (!fact.isGlob) return isWithin(place, file) || (fact.recursive && isWithin(file, place));
    const relation = reach(place, file);
    return relation !== undefined && (relation !== 'above' || fact.recursive);
  };
  return placesOf(fact).some((place) => [...marks.file].some((file) => touches(place, file)));
}
