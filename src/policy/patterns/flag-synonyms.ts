// Flags that a review or block takes as one, so that `rm -rf *` also stops `rm --recursive --force`.
const FORCE = ['-f', '--force'];
const RECURSIVE = ['-r', '-R', '--recursive'];
const GLOBAL = ['-g', '--global'];
const TREE = ['-R', '--recursive'];

const SYNONYMS = new Map<string, string[][]>([
  ['rm', [FORCE, RECURSIVE]],
  ['cp', [FORCE, RECURSIVE]],
  ['mv', [FORCE]],
  ['chmod', [TREE]],
  ['chown', [TREE]],
  ['sed', [['-i', '--in-place']]],
  ['git', [FORCE, ['-d', '--delete']]],
  ['npm', [GLOBAL, FORCE]],
  ['pnpm', [GLOBAL]],
  ['docker', [['-v', '--volume', '--volumes']]],
  [
    'curl',
    [
      ['-k', '--insecure'],
      ['-d', '--data'],
      ['-X', '--request'],
    ],
  ],
]);

export const isCluster = (text: string) => /^-[a-zA-Z]+$/.test(text);

/** The flag, and the other spellings of it or of the letters in it. */
export function spellingsOf(program: string, flag: string): string[] {
  const isUsed = (name: string) =>
    name === flag || (name.length === 2 && isCluster(flag) && flag.includes(name.slice(1)));
  return [flag, ...(SYNONYMS.get(program) ?? []).filter((names) => names.some(isUsed)).flat()];
}
