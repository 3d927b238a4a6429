// Ed25519 keys as people keep them.
import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { codeOf, UserError } from './errors.ts';

const PEM_BLOCK = /-----BEGIN ([A-Z ]+)-----([^-]*)-----END \1-----/g;
/** The base64 of a key, without its BEGIN and END lines. */
const BARE_KEY = /^[\w+/=\s-]{60,}$/;

export function isPem(source: string): boolean {
  return source.includes('-----BEGIN');
}

/** For messages, which must not repeat a key that was given where a path was expected. */
export function nameOf(source: string): string {
  return isPem(source) || BARE_KEY.test(source) ? 'The key that was given' : `The key ${source}`;
}

/** `source` is PEM text or the path of a PEM file, and `name` is what errors call it. */
export function readKeysIn(source: string, name = nameOf(source)): [KeyObject, ...KeyObject[]] {
  const refuse = (why: string) => new UserError(`${name} ${why}. \`governor keys generate\` makes one.`);
  let text = source;
  try {
    if (!isPem(source)) text = readFileSync(source, 'utf8');
  } catch (error) {
    throw refuse(`is not PEM text or a file that can be read (${codeOf(error)})`);
  }
  const keys = [...text.matchAll(PEM_BLOCK)].map(([, label = '', body = '']) => {
    // Environment files and secret stores often turn a PEM's line breaks into spaces or a literal \n.
    const pem = `-----BEGIN ${label}-----\n${body.replace(/\\[nr]|\s/g, '')}\n-----END ${label}-----\n`;
    if (label.includes('ENCRYPTED')) throw refuse('is encrypted, and governor has no passphrase for it');
    try {
      return label.includes('PRIVATE') ? createPrivateKey(pem) : createPublicKey(pem);
    } catch {
      throw refuse('is damaged, or is not in PKCS #8 or SPKI form');
    }
  });
  const [first, ...others] = keys;
  if (!first) throw refuse('holds no PEM key in UTF-8');
  const other = keys.find((key) => key.asymmetricKeyType !== 'ed25519');
  if (other) throw refuse(`is of type ${other.asymmetricKeyType}, but must be Ed25519`);
  return [first, ...others];
}
