import { asJson } from '../../audit/digest.ts';
import { findSecrets } from '../../inspect/secrets.ts';
import { findLabelledSecrets, isSecretName } from '../../inspect/secrets-labelled.ts';
import { hasToJson, isRecord } from '../../json.ts';

/** Where it is worth asking whether a label gives a secret away. Asking everywhere would slow every result. */
const LABEL =
  /(?:PASS(?:WORD|WD)?|SECRET|TOKEN|KEY|assword|ecret|oken|[_i-][kK]ey)["']? ?[=:](?= ?["']?[^\s"'\d]{0,64}\d)|:\/\/[^\s/@]{3,256}@/g;
const REACH = { before: 64, after: 512 };
const SHORTEST = 8;
const LONGEST_NAMED = 4096;
/** Placeholders from documentation, and code that only names a secret. */
const NOT_A_VALUE = /[\s<>(){}[\]]|example|int\d+array|x{5}|\*{3}|\.{3}|^[a-z_]\w*(?:\.[a-z_]+\d{0,2})+[,;]?$/i;
const SAMPLE_KEY = /example|x{8}/i;

export interface Sighting {
  secret: string;
  /** The host of the URL that it stands in, such as a signed link's. */
  host?: string;
}

type Visit = (text: string, key?: string) => void;

/** Calls `visit` with every string in a value, keys too, and with the key that it stands under. */
export function eachString(root: unknown, visit: Visit): void {
  if (typeof root === 'string') return visit(root);
  // `toJSON` may show the model private fields. Only JSON calls it, which it does once, and not in what is left out.
  for (const object of visitMembers(root, visit)) {
    if (mayHideText(object)) return void visitMembers([jsonOf(root)], visit);
  }
}

function mayHideText(value: unknown): boolean {
  return hasToJson(value) && !(value instanceof Date || ArrayBuffer.isView(value));
}

function jsonOf(root: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(root, (_key, value) => asJson(value)));
  } catch {
    // What has no JSON cannot be shown or sent as JSON either.
    return undefined;
  }
}

/** Gives the objects that it went through. */
function visitMembers(root: unknown, visit: Visit): Set<unknown> {
  const objects = new Set([root]);
  const take = (member: unknown, key?: unknown) => {
    const name = typeof key === 'string' ? key : undefined;
    if (name !== undefined) visit(name);
    if (typeof member === 'string') visit(member, name);
    else if (typeof member === 'object') objects.add(member);
  };
  for (const object of objects) {
    if (Array.isArray(object) || object instanceof Set) for (const item of object) take(item);
    else if (object instanceof Map) object.forEach(take);
    else if (isRecord(object) && !ArrayBuffer.isView(object)) {
      for (const key of Object.keys(object)) take(object[key], key);
      // An error's message and cause are not enumerable.
      if (object instanceof Error) take([object.message, object.cause]);
    }
  }
  return objects;
}

/** The secrets in a tool's result. Since each can later deny a call, a label alone is not enough. */
export function harvest(result: unknown): Sighting[] {
  const sightings: Sighting[] = [];
  eachString(result, (text, key) => {
    if (text.length < SHORTEST) return;
    const add = (start: number, end: number) =>
      sightings.push({ secret: text.slice(start, end), host: hostAround(text, start) });
    for (const { kind, start, end } of findSecrets(text)) {
      if (kind === 'private-key') for (const secret of keyLines(text.slice(start, end))) sightings.push({ secret });
      else if (!SAMPLE_KEY.test(text.slice(start, end))) add(start, end);
    }
    if (key !== undefined && text.length <= LONGEST_NAMED && isCredible(text) && isSecretName(key)) add(0, text.length);
    eachLabelled(text, add);
  });
  return sightings;
}

/** Reads the line around each label, or as much of it as is within reach. */
function eachLabelled(text: string, found: (start: number, end: number) => void): void {
  LABEL.lastIndex = 0;
  for (let label = LABEL.exec(text); label; label = LABEL.exec(text)) {
    const lead = text.slice(Math.max(0, label.index - REACH.before), label.index);
    const offset = label.index - lead.length + lead.lastIndexOf('\n') + 1;
    const stretch = text.slice(offset, LABEL.lastIndex + REACH.after);
    const lineEnd = stretch.indexOf('\n', LABEL.lastIndex - offset);
    for (const { start, end } of findLabelledSecrets(lineEnd < 0 ? stretch : stretch.slice(0, lineEnd))) {
      if (offset + end > label.index && isCredible(stretch.slice(start, end))) found(offset + start, offset + end);
    }
    // Labels in the first half of the stretch have had their values read whole.
    LABEL.lastIndex = lineEnd < 0 ? LABEL.lastIndex + REACH.after / 2 : offset + lineEnd;
  }
}

function isCredible(value: string): boolean {
  return value.length >= SHORTEST && /\d/.test(value) && /[a-z]/i.test(value) && !NOT_A_VALUE.test(value);
}

/** A key is often sent with its line breaks changed, so each line is tracked alone. */
function keyLines(pem: string): string[] {
  return pem.replaceAll('\\n', '\n').match(/[A-Za-z\d+/]{40}[A-Za-z\d+/]*/g) ?? [];
}

function hostAround(text: string, position: number): string | undefined {
  const lead = text.slice(Math.max(0, position - 2048), position);
  const url = lead.slice(lead.lastIndexOf('://') + 1);
  return /^\/\/([\w.-]+)(?::\d+)?[/?][^\s"'<>]*$/.exec(url)?.[1]?.toLowerCase();
}
