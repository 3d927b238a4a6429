// Writes the JSON Schema for editors, and the digest that ties a cached policy to this build.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { toJSONSchema } from 'zod/mini';
import { policySchema } from '../../src/policy/parse/schema.ts';
import { EDITOR_HINTS } from '../../src/policy/parse/schema-parts.ts';

const anyCase = (word: string) =>
  word.replace(/[a-z]|\./g, (letter) => (letter === '.' ? '\\.' : `[${letter}${letter.toUpperCase()}]`));

const schema = toJSONSchema(policySchema, {
  target: 'draft-7',
  override({ zodSchema, jsonSchema }) {
    const { oneOrMany, words } = EDITOR_HINTS.get(zodSchema._zod.def.out ?? zodSchema) ?? {};
    if (words && jsonSchema.enum) {
      jsonSchema.anyOf = [{ enum: jsonSchema.enum }, { pattern: `^(${words.map(anyCase).join('|')})$` }];
      delete jsonSchema.enum;
    }
    if (oneOrMany && jsonSchema.items) {
      const { items } = jsonSchema;
      jsonSchema.anyOf = [items, { type: 'array', items, minItems: 1 }];
      for (const key of ['type', 'items', 'minItems']) delete jsonSchema[key];
    }
  },
});
writeFileSync('dist/security.schema.json', `${JSON.stringify({ title: 'governor policy', ...schema }, null, 2)}\n`);

const digest = createHash('sha256');
for (const name of readdirSync('dist').sort()) if (name.endsWith('.cjs')) digest.update(readFileSync(`dist/${name}`));
writeFileSync('dist/policy-parser.digest', digest.digest('hex'));
