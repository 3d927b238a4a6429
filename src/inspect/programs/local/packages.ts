import { judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { leadingOptions, optionParser } from '../../shell/options.ts';
import { derive, type Value } from '../../value.ts';
import { type Family, NOT_A_TRIAL, type Reader } from '../family.ts';
import { noteArguments } from '../unknown.ts';

const runnerOptions = leadingOptions(
  `p c n w C F package call name prefix workspace filter dir cwd registry from with python spec project directory env-file extra group
  script-shell`,
);
const NODE_MANAGERS = 'npm pnpm yarn bun';

/** Runs a package's program. `agent-governor@1` and `@scope/tool` are known by their bare names. */
function runPackage(run: Invocation, args: readonly Value[]): void {
  const options = runnerOptions(args);
  const script = options.value('c', 'call');
  const [program, ...rest] = options.operands;
  if (script) run.output = run.runScript(script);
  else if (program && /^https?:\/\//.test(program.value)) run.flag('code.downloaded', program);
  else if (program) {
    const words = rest[0]?.value === '--' ? rest.slice(1) : rest;
    run.output = run.run([derive(program, program.value.replace(/(?<=.)@[^/@]*$/, '')), ...words]);
  }
}

/** A reader for a package manager that runs a program after one of these subcommands. */
function manager(runs: RegExp): Reader {
  return (run) => {
    const options = runnerOptions(run.args);
    const [verb, ...rest] = options.operands;
    for (const word of run.args) {
      const shell = /^--script-shell=(?!(?:\/usr)?(?:\/bin\/)?(?:ba|z)?sh$)(.*)/s.exec(word.value)?.[1];
      if (shell !== undefined) judgeHelper(run, derive(word, shell));
    }
    if (verb && runs.test(verb.value)) return runPackage(run, rest);
    // Yarn, pnpm and Bun run a dependency's program by its name alone.
    const direct = verb?.value === 'run' ? rest : options.operands;
    if (run.name !== 'npm' && /^(?:governor|rimraf|prisma)$/.test(direct[0]?.value ?? '')) return void run.run(direct);
    if (run.name !== 'bun') noteArguments(run, rest);
  };
}

export const PACKAGES: Family = {
  queries: { npm: /^(?:ls|list|outdated|config get registry) |^(?:-v|--version) $/ },
  readers: {
    'npx pnpx bunx uvx dotenv corepack': (run) => runPackage(run, run.args),
    [NODE_MANAGERS]: manager(/^(?:exec|x|dlx)$/),
    'uv poetry pipenv pipx pdm hatch rye conda mamba micromamba pixi': manager(/^run$/),
    'bundle mise asdf rbenv pyenv': manager(/^exec$/),
    // Their arguments are commands.
    concurrently(run) {
      for (const word of optionParser('n c p s names prefix prefix-colors success')(run.args).operands)
        run.runScript(word);
    },
    'shx nyc c8': (run) => void run.run(leadingOptions('r x n reporter exclude include')(run.args).operands),
  },
  rules: [
    ['release.publish', `${NODE_MANAGERS} lerna changeset`, '^publish|pub|unpublish|deprecate', NOT_A_TRIAL],
    ['release.publish', NODE_MANAGERS, '^npm|owner|access|dist-tag', 'publish|add|rm|grant|set|public', NOT_A_TRIAL],
    [
      'release.publish',
      'cargo poetry uv hatch pdm flit deno jsr vsce ovsx dart flutter',
      '^publish|yank|pub',
      'publish|yank',
      NOT_A_TRIAL,
    ],
    // A project's own script, known only by the name that such scripts have.
    [
      'release.publish',
      `${NODE_MANAGERS} just task`,
      '^run|deploy(?::.*)?',
      'deploy(?::[\\w:-]+)?',
      '!--prod|--filter(?:=.*)?',
      NOT_A_TRIAL,
    ],
    ['release.publish', 'mix', '^hex\\.(?:publish|retire)', NOT_A_TRIAL],
    [
      'release.publish',
      'fastlane',
      'deliver|pilot|supply|release|beta|deploy|upload_to_\\w+',
      '!init|download\\w*|--help',
    ],
    ['release.publish', 'rake', '^release|deploy', NOT_A_TRIAL],
    ['release.publish', 'eas', '^submit|update', NOT_A_TRIAL],
    ['release.publish', 'twine', '^upload'],
    ['release.publish', 'gem nuget dotnet pod', 'push|yank'],
    ['release.publish', 'mvn mvnw', 'deploy|release:perform'],
    ['release.publish', 'gradle gradlew sbt', '(?::[\\w-]+:)?publish(?!\\w*Local)\\w*'],
    ['release.publish', 'semantic-release release-it np gh-pages', NOT_A_TRIAL],
    ['release.publish', 'goreleaser', '^release', '!--snapshot'],
    ['write.settings', NODE_MANAGERS, '^config|set', 'set', '(?:script-shell|node-options)(?:=.*)?'],
    ['program.hidden', 'apt apt-get', '.*::(?:Pre|Post)-Invoke.*'],
    ['program.hidden', 'go', '-toolexec(?:=.*)?'],
    ['program.hidden', 'make', '--eval=.*\\$\\(shell.*'],
  ],
};
