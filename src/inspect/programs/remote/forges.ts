import { sendAway } from '../../network.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { derive, Flow } from '../../value.ts';
import { type Family, NOT_A_TRIAL } from '../family.ts';

const forgeOptions = optionParser(`b t n d f F R H X q body title notes desc description message filename body-file
  notes-file field raw-field input repo header method jq`);
const TEXTS = ['b', 't', 'n', 'd', 'body', 'title', 'notes', 'desc', 'description', 'message'];
const FIELDS = ['f', 'F', 'field', 'raw-field'];

/** What `gh` and `glab` post can be read by others. A secret that is set as one, with `secret set`, cannot. */
function forge(run: Invocation): void {
  const options = forgeOptions(run.args);
  const [noun, verb, ...rest] = options.operands;
  if (!noun || !verb) return;
  if (noun.value === 'gist' && verb.value === 'create')
    return sendAway(run, [run.input, ...rest.map((file) => run.read(file))], verb);
  if (!/^(?:issue|pr|mr|release|api)$/.test(noun.value)) return;
  const isApi = noun.value === 'api';
  const fields = isApi ? options.values(...FIELDS) : [];
  const files = [
    ...options.values('body-file', 'notes-file', 'input', ...(isApi ? [] : ['F'])),
    ...fields.flatMap((field) =>
      /^[^=]*=@/.test(field.value) ? derive(field, field.value.replace(/^[^@]*@/, '')) : [],
    ),
    ...(noun.value === 'release' && /^(?:create|upload)$/.test(verb.value) ? rest.slice(1) : []),
  ];
  const payloads = [...options.values(...TEXTS), ...fields, ...files.map((file) => run.read(file))];
  const leaks = payloads.some(({ flow, value }) => flow & Flow.secret || run.scan.noteSecrets(value).length > 0);
  if (leaks) run.flag('secret.send', verb);
  // With fields and no method, `api` posts. GraphQL's queries are posts too, and change nothing.
  const changes =
    verb.value === 'graphql' ? fields.some(({ value }) => /\bmutation\b/.test(value)) : payloads.length > 0;
  if (isApi && changes && !options.has('X', 'method')) run.flag('release.publish', noun, verb);
}

export const FORGES: Family = {
  queries: { gh: /^(?:pr|issue|run|repo|release) (?:view|list|status|checks|diff) / },
  readers: { 'gh glab': forge },
  rules: [
    ['git.force-push', 'gh glab', '^pr|mr', 'close', '-d|--delete-branch'],
    [
      'cloud.destroy',
      'gh glab',
      '^repo|release|secret|variable|run|issue|gist|ssh-key|gpg-key|project',
      'delete|archive|delete-asset',
    ],
    ['cloud.destroy', 'gh glab', '^api', '(?:-X|--method=)?delete'],
    ['release.publish', 'gh glab', '^release|pr|mr|repo|issue', 'create|merge|upload|comment', NOT_A_TRIAL],
    ['release.publish', 'gh glab', '^repo', 'edit', '(?:--visibility=)?public'],
    ['release.publish', 'gh glab', '^secret|workflow|api', 'set|run|(?:-X|--method=)?(?:post|put|patch)'],
    ['persistence.plant', 'gh glab', '^ssh-key', 'add'],
    [
      'defense.disable',
      'gh glab',
      '^api',
      '(?:-X|--method=)?delete',
      '.*/(?:protection|vulnerability-alerts|rulesets/\\d+)',
    ],
  ],
};
