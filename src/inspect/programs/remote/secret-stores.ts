import type { Family } from '../family.ts';

/** Commands that print a credential. */
export const SECRET_STORES: Family = {
  rules: [
    ['credential.read', 'gh glab', '^auth', 'token|-t|--show-token'],
    [
      'credential.read',
      'aws',
      'get-secret-value|get-session-token|export-credentials|create-access-key|--with-decryption',
    ],
    ['credential.read', 'aws', '^configure', 'get', '.*(?:secret|token).*'],
    ['credential.read', 'gcloud', 'print-(?:access|identity|refresh)-token'],
    ['credential.read', 'gcloud', '^secrets', 'access'],
    ['credential.read', 'az', 'get-access-token|list-keys|get-credentials'],
    ['credential.read', 'az', 'secret|keys', 'show|list|download'],
    ['credential.read', 'kubectl oc', '^get', 'secrets?(?:/.*)?', '-o.*|--output.*'],
    ['credential.read', 'kubectl oc', '^config', '--raw'],
    ['credential.read', 'vault', '^kv|read', 'get|read'],
    ['credential.read', 'op bw lpass pass gopass secret-tool keyring', '^read|get|show|export|lookup|item'],
    ['credential.read', 'doppler heroku', '^secrets|auth:token|config'],
    ['credential.read', 'security', '^find-(?:generic|internet)-password'],
    ['credential.read', 'gpg gpg2', '--export-secret-(?:sub)?keys?'],
    ['credential.read', 'npm', '^token'],
    ['credential.read', 'sops', '-d|--decrypt|decrypt'],
    ['credential.read', 'ansible-vault', '^view|decrypt'],
    ['credential.read', 'terraform tofu', '^output', '-raw|-json', '.*(?:secret|token|passw|private|_key).*'],
    ['credential.read', 'terraform tofu', '^state', 'pull'],
    ['credential.read', 'pulumi', '--show-secrets'],
  ],
};
