import { hash, sign } from 'node:crypto';
import { FIRST_LINK, signedMessage } from '../../src/audit/format.ts';
import { keyId, readPrivateKey } from '../../src/audit/keys.ts';

/** Gives edited lines consistent hashes and, with a key, new signatures. */
export function resign(lines: string[], keyFile?: string): string[] {
  const key = keyFile && readPrivateKey(keyFile);
  let head = FIRST_LINK;
  return lines.map((text) => {
    const { hash: _, ...line } = JSON.parse(text);
    if (line.type === 'signature') {
      line.head = head;
      if (key)
        Object.assign(line, { key: keyId(key), signature: sign(null, signedMessage(line), key).toString('base64') });
    }
    head = hash('sha256', head + JSON.stringify(line).slice(0, -1));
    return JSON.stringify({ ...line, hash: head });
  });
}
