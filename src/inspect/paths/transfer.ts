import type { Invocation } from '../shell/invocation.ts';
import { derive, type Value, valueOf } from '../value.ts';
import { fixedFolder } from './glob.ts';
import { kindOnDisk } from './links.ts';
import { baseName } from './spelling.ts';

/** Where a source lands if the destination is a folder. */
export function inside(folder: Value, source: Value): Value {
  return {
    ...derive(folder, `${folder.value}/${baseName(source.value)}`),
    isGlob: folder.isGlob || source.isGlob,
    isSelection: source.isGlob,
  };
}

/** Copies or moves. A destination that is not on this disk may be a file or a folder, so both are considered. */
export function transfer(
  run: Invocation,
  sources: readonly Value[],
  destination: Value,
  moves: boolean,
  recursive = moves,
): void {
  const isDiscarded = destination.value === '/dev/null';
  const isFolder = sources.length > 1 || namesFolder(run, destination);
  for (const source of sources) {
    // A secret must stay one under its new name, so moving it counts as reading it.
    const content = run.read(source, recursive);
    if (moves && isDiscarded) run.touch(source, 'delete', true);
    else if (moves) moveAway(run, source);
    if (isDiscarded) continue;
    const landing = inside(destination, source);
    const isTree = recursive && !run.contentOf(source) && run.kindOnDisk(source) !== 'file';
    if (source.isGlob || (isFolder && /(?:^|\/)\.$/.test(source.value))) {
      spill(run, source, destination, content);
    } else if (isFolder) {
      run.write(landing, content, { recursive: isTree });
    } else {
      run.write(destination, content, { recursive: isTree });
      if (source.value === '/dev/null') noteEmptied(run, destination);
      mayWrite(run, landing, content);
    }
  }
}

function namesFolder(run: Invocation, word: Value): boolean {
  return /(?:^|\/)\.{0,2}$/.test(word.value) || run.kindOnDisk(word) === 'folder';
}

/** Copies what is in a folder. That can replace the policy only if the folder has a file of its name. */
function spill(run: Invocation, source: Value, destination: Value, content: Value): void {
  const { scan } = run;
  const from = fixedFolder(run.resolve(source));
  const mayHoldPolicy =
    source.isSelection ||
    scan.files !== undefined ||
    kindOnDisk(from) !== 'folder' ||
    scan.surroundings.governorFiles.some((file) => kindOnDisk(`${from}/${baseName(file)}`));
  const landing = inside(destination, source.isGlob ? source : valueOf('*', source.text, 0, true));
  scan.keep(
    scan.suppose(() => run.write(landing, content)),
    ({ id }) => mayHoldPolicy || id !== 'governor.sweep',
  );
}

/** Counts a write that happens only if the destination is a folder, where that makes a difference to the risk. */
export function mayWrite(run: Invocation, word: Value, content: Value): void {
  const supposed = run.scan.suppose(() => run.write(word, content));
  if (supposed.findings.length > 0) run.scan.keep(supposed);
}

/** Emptying a file loses as much as deleting it. What else a deletion earns, the write has earned already. */
export function noteEmptied(run: Invocation, file: Value): void {
  const { findings } = run.scan.suppose(() => run.touch(file, 'delete'));
  run.scan.keep({ findings }, ({ id }) => id === 'delete.outside');
}

/** To whatever relied on it, a moved path is gone. Nothing is lost, though, so doubt alone is no alarm. */
export function moveAway(run: Invocation, source: Value, recursive = true): void {
  const supposed = run.scan.suppose(() => run.touch(source, 'delete', recursive));
  const isTidying = (id: string) => id === 'delete.unresolved' || (id === 'delete.workspace' && source.isGlob);
  run.scan.keep(supposed, ({ id }) => !isTidying(id));
}
