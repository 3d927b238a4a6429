import { printable } from '../terminal/text.ts';
import type { Entry, Group, Plan } from './plan.ts';

const CHECK_SCRIPT = /^(?:test|lint|typecheck|type-check|check|build)$/;
const FILTERS = ['head *', 'tail *', 'grep *'];

/** Plain where YAML would read it as the same text. */
function scalar(text: string): string {
  const isPlain = /^[a-z_][\w-]*(?: [\w*-]+)*$/i.test(text) && !/^(?:true|false|null|yes|no|on|off|y|n)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

/** Rules ignore punctuation, so what they would take for a pattern or a list is spelt with underscores. */
function label(name: string): string {
  return scalar(name.replace(/[^\p{L}\p{N}-]/gu, '_'));
}

function names(key: string, entries: readonly Entry[], indent = '    '): string[] {
  const width = entries.reduce((widest, { name }) => Math.max(widest, Math.min(label(name).length, 40)), 0);
  const line = ({ name, why, where }: Entry) =>
    `${indent}  - ${label(name).padEnd(width)}  # ${why} (${printable(where)})`;
  return [`${indent}${key}:`, ...entries.map(line)];
}

function inline(key: string, entries: readonly Entry[]): string {
  return `    ${key}: [${entries.map(({ name }) => label(name)).join(', ')}]`;
}

/** An allow for the whole of something, and a review for each call that does more than read. */
function readsOnly(selector: string[], repeated: string, reason: string, ...more: string[]): string[] {
  return [
    '  - effect: allow',
    ...selector,
    '  - effect: review',
    repeated,
    '    when: tier != "green"',
    ...more,
    `    reason: ${reason}`,
  ];
}

const SECTIONS: Record<Group, (entries: Entry[], plan: Plan) => string[]> = {
  read: (entries) => [
    '  # These only read. A risky call, such as one that reads credentials, still goes to review.',
    '  - effect: allow',
    ...names('resource', entries),
  ],
  route: (entries, { open }) => {
    const named = entries.filter(({ kind }) => kind !== 'handoff' || !open.has('handoff'));
    return [
      '  # These pass work to another agent, whose own calls are decided in turn.',
      ...(open.has('handoff') ? ['  - effect: allow', '    kind: handoff'] : []),
      ...(named.length > 0 ? ['  - effect: allow', ...names('resource', named)] : []),
    ];
  },
  server: (entries, { open }) => {
    const all = '    kind: mcp';
    return [
      "  # An MCP server's tools are not known before it runs, so each call is judged by its name and arguments:",
      '  # reads pass, and the rest wait. `governor policy learn` can list the tools that you really use.',
      ...readsOnly(
        open.has('server') ? [all] : names('server', entries),
        open.has('server') ? all : inline('server', entries),
        'This MCP call may change something.',
      ),
    ];
  },
  sql: (entries) => [
    '  # Queries pass. Statements that change data wait.',
    ...readsOnly(names('resource', entries), inline('resource', entries), 'This statement may change data.'),
  ],
  shell: (entries, { scripts }) => {
    const checks = scripts.filter((name) => CHECK_SCRIPT.test(name));
    const commands = [
      ...(checks.includes('test') ? ['npm test', 'npm test -- *'] : []),
      ...checks.map((name) => `npm run ${name}`),
    ];
    const unless = commands.length > 0 ? [`    unless: { commands: [${[...commands, ...FILTERS].join(', ')}] }`] : [];
    return [
      `  # Commands that read pass${commands.length > 0 ? ", as do the project's own checks" : ''}. Others wait.`,
      '  # Remove the review to let ordinary work run: risky commands will still wait, and catastrophic ones be denied.',
      ...readsOnly(
        names('resource', entries),
        inline('resource', entries),
        'This command does more than read.',
        ...unless,
      ),
      ...(commands.length > 0
        ? [
            '  - effect: review',
            inline('resource', entries),
            '    paths: ["**", "/**"]',
            '    access: write',
            '    reason: This command writes a file.',
          ]
        : []),
    ];
  },
  edit: (entries) => [
    '  # Edits wait. To let those inside the project run, make this `effect: allow` and add `paths: ["**"]`.',
    '  - effect: review',
    ...names('resource', entries),
    '    reason: This call changes files.',
  ],
  risky: (entries) => [
    '  # These wait for a person: see `governor approvals list`.',
    '  - effect: review',
    ...names('resource', entries),
    '    reason: This tool can do something that is hard to undo.',
  ],
  unknown: (entries) => [
    '  # These are blocked by the default. Uncomment the rule, and keep in it the ones that you trust.',
    '  # - effect: allow',
    ...names('resource', entries, '  #   '),
  ],
};

export function render(plan: Plan): string {
  const sections = Object.entries(SECTIONS).flatMap(([group, section]) => {
    const entries = plan.entries.filter((entry) => entry.group === group);
    const isOpen = (group === 'server' && plan.open.has('server')) || (group === 'route' && plan.open.has('handoff'));
    return entries.length > 0 || isOpen ? [section(entries, plan).join('\n')] : [];
  });
  const hasRules = plan.open.size > 0 || plan.entries.some(({ group }) => group !== 'unknown');
  const gaps = plan.gaps.map(({ where, problem }) => `#   ${printable(`${where}: ${problem}`)}`);
  return [
    '# Written by `governor init` from the source alone. It judges tools mostly by name, so read it through.',
    '# The strictest matching rule wins, whatever the order. Try a call with `governor check <tool> <args>`.',
    'apiVersion: governor/v1',
    `agent: ${scalar(plan.name || 'agent')}`,
    'default: block',
    '',
    hasRules ? 'rules:' : '# rules:',
    sections.join('\n\n') || '  # - { effect: allow, resource: [search_docs] }',
    ...(gaps.length > 0 ? ['', '# Not resolved:', ...gaps] : []),
    '',
  ].join('\n');
}
