/** Inclusive ranges of UTF-16 code units. */
export type Ranges = readonly (readonly [number, number])[];

/** Characters that take no room: soft hyphens, joiners, direction marks, fillers, selectors and combining marks. */
export const INVISIBLE: Ranges = [
  [0xad, 0xad],
  [0x300, 0x36f],
  [0x61c, 0x61c],
  [0x115f, 0x1160],
  [0x180e, 0x180e],
  [0x200b, 0x200f],
  [0x202a, 0x202e],
  [0x2060, 0x206f],
  [0x3164, 0x3164],
  [0xfe00, 0xfe0f],
  [0xfeff, 0xfeff],
];

/** Scripts with letters that pass for Latin ones: phonetic letters and small capitals, Greek, Cyrillic, Armenian. */
export const LOOK_ALIKE: Ranges = [
  [0x250, 0x2af],
  [0x370, 0x58f],
];

/** Latin letters in another style: small capitals, circled, full-width, mathematical (by their first half). */
export const STYLED: Ranges = [
  [0x1d00, 0x1d2b],
  [0x24b6, 0x24e9],
  [0xd835, 0xd835],
  [0xff21, 0xff3a],
  [0xff41, 0xff5a],
];

export const ACCENTED: Ranges = [
  [0xc0, 0xd6],
  [0xd8, 0xf6],
  [0xf8, 0x24f],
];

export const FIRST_ACCENTED = 0xc0;

/** What `plainLetter` gives from there on, or a dash. Written out, because working it out slows the first scan. */
export const UNACCENTED =
  'AAAAAA-CEEEEIIII-NOOOOO--UUUUY--aaaaaa-ceeeeiiii-nooooo-ouuuuy-yAaAaAaCcCcCcCcDd--EeEeEeEeEeGgGgGgGg' +
  'Hh--IiIiIiIiIiIiJjKk-LlLlLlLl-lNnNnNn---OoOoOo--RrRrRrSsSsSsSsTtTt--UuUuUuUuUuUuWwYyYZzZzZzs--------' +
  '------------------------Oo-------------Uu-------------------DDdLLlNNnAaIiOoUuUuUuUuUu-AaAa----GgKkOo' +
  'Oo--jDDdGg--NnAa----AaAaEeEeIiIiOoOoRrRrUuUuSsTt--Hh------AaEeOoOoOoOoYy';

/** The first half of a tag character or of a supplementary variation selector. */
export const TAG_LEAD = 0xdb40;

const TWINS = {
  a: 'аАαΑɑᴀ',
  b: 'ВΒЬʙ',
  c: 'сСϲᴄ',
  d: 'ԁᴅ',
  e: 'еЕΕεᴇ',
  f: 'ꜰ',
  g: 'ɡɢց',
  h: 'һНΗհʜ',
  i: 'іІιΙıɪ',
  j: 'јЈᴊ',
  k: 'кКκΚᴋ',
  l: 'ӏłʟ',
  m: 'МмΜᴍ',
  n: 'ΝηոпɴИ',
  o: 'оОοΟօøᴏ',
  p: 'рРρΡᴘ',
  q: 'ԛ',
  r: 'гʀ',
  s: 'ѕЅꜱ',
  t: 'ТтΤτᴛ',
  u: 'υսᴜ',
  v: 'νѵᴠ',
  w: 'ԝωᴡ',
  x: 'хХχΧ',
  y: 'уУΥγʏ',
  z: 'Ζᴢ',
};

const plain = new Map(
  Object.entries(TWINS).flatMap(([latin, twins]) => Array.from(twins, (twin) => [twin, latin] as const)),
);

/** The Latin letter that a character passes for, or else the character. */
export function plainLetter(character: string): string {
  let letter = plain.get(character);
  if (letter === undefined) {
    letter = /^[\x20-\x7e]/.exec(character.normalize('NFKD'))?.[0] ?? character;
    plain.set(character, letter);
  }
  return letter;
}

export const LEET: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't' };

export function characterClass(...sets: Ranges[]): string {
  const escape = (code: number) => `\\u${code.toString(16).padStart(4, '0')}`;
  return `[${sets.flatMap((set) => set.map(([first, last]) => `${escape(first)}-${escape(last)}`)).join('')}]`;
}
