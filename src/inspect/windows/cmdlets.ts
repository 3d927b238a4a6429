import { SENDING_METHOD, sendAway } from '../network.ts';
import { loadSql } from '../parts.ts';
import { noteEmptied, transfer } from '../paths/transfer.ts';
import type { Family } from '../programs/family.ts';
import { changeFolder, runFile } from '../programs/local/builtins.ts';
import { allOf, HERE, narrowed, someOf } from '../programs/local/files.ts';
import { curl, request, saveAs } from '../programs/remote/transfers.ts';
import { judgeRemoval, takeAssignments } from '../shell/environment.ts';
import type { Invocation } from '../shell/invocation.ts';
import { derive, EMPTY, Flow, flowOf, HOLE, joinValues, listOf, unknown, type Value, valueOf } from '../value.ts';
import { cmdlet } from './parameters.ts';

const webRequest = cmdlet((run, parameters) => {
  const url = parameters.value('uri', 'source') ?? parameters.positional[0];
  if (!url) return;
  const file = parameters.value('infile');
  const body = parameters.value('body', 'form') ?? (run.input === EMPTY ? undefined : run.input);
  const sends = SENDING_METHOD.test(parameters.value('method')?.value ?? '');
  const payloads = [...(file ? [run.read(file)] : []), ...(body ? [body] : sends ? [EMPTY] : [])];
  const content = request(run, [url], payloads);
  const target = parameters.value('outfile', 'destination') ?? parameters.positional[1];
  if (target) run.write(target, content);
});

function powershell(run: Invocation): void {
  for (let index = 0; index < run.args.length; index++) {
    const word = run.args[index]!;
    const name = /^[-/]{1,2}([a-z]+)$/i.exec(word.value)?.[1]?.toLowerCase();
    const rest = run.args.slice(index + (name === undefined ? 0 : 1));
    if (name === 'ec' || (name !== undefined && 'encodedcommand'.startsWith(name)))
      return run.flag('code.decoded', word);
    if (name === undefined ? /^\S+\.ps1$/i.test(word.value) : 'file'.startsWith(name))
      return runScriptFile(run, rest[0] ?? EMPTY);
    if (name === undefined || 'command'.startsWith(name)) {
      run.passThrough();
      run.output = run.runScript(rest[0]?.value === '-' ? run.input : requoted(rest), undefined, 'powershell');
      return;
    }
    if (/^(?:ex|ep|w|v|inp|o|conf)/.test(name)) index++;
  }
  if (run.input !== EMPTY) run.runScript(run.input, undefined, 'powershell');
}

function runScriptFile(run: Invocation, file: Value): void {
  runFile(run, file, undefined, 'powershell');
}

/** Words as one command line again. A lone word is the line itself. */
function requoted(words: readonly Value[]): Value {
  return joinValues(
    words.map((word, index) => (index > 0 && word.value.includes(' ') ? derive(word, `"${word.value}"`) : word)),
  );
}

const startProcess = cmdlet((run, parameters) => {
  const [program, ...rest] = parameters.paths(EMPTY);
  const list = parameters.value('argumentlist', 'args');
  const verb = parameters.value('verb');
  if (verb?.value.toLowerCase() === 'runas') run.flag('privilege.raise', verb);
  if (!program || /^https?:/.test(program.value)) return;
  const args = [...(list ? [list] : []), ...rest].flatMap((word) => word.items ?? word);
  run.runScript([derive(program, `"${program.value}"`), ...args], undefined, 'cmd');
});

/** cmd's `start [title] [/switch…] command`, which in PowerShell is also a name of Start-Process. */
function start(run: Invocation): void {
  const first = run.args.findIndex(
    ({ value }, index) => value[0] !== '/' && (index > 0 || !/^$| /.test(value) || value.includes('.')),
  );
  if (run.scope.dialect === 'cmd' || first > 0) run.run(run.args.slice(Math.max(first, 0)));
  else startProcess(run);
}

export const CMDLETS: Family = {
  readOnly: `get-content gc cat type get-childitem gci dir ls get-item gi test-path select-string sls findstr write-output write-host
    write echo get-location get-date get-process get-service get-command get-help select-object select where-object where ? sort-object
    measure-object format-table format-list out-string out-null convertto-json convertfrom-json foreach-object % join-path
    resolve-path set-location sl cd chdir ver cls`,
  readers: {
    'remove-item ri rm del erase rd rmdir': cmdlet((run, parameters) => {
      if (parameters.has('whatif')) return;
      const recursive = !!parameters.has('recurse', 'rf', '/s');
      const name = parameters.value('include', 'filter')?.value;
      for (const path of parameters.paths(run.input)) {
        if (/^env:/i.test(path.value)) judgeRemoval(run, path, path.value.replace(/^env:[\\/]?/i, '').toUpperCase());
        // cmd's `del /s name` looks for the name in every folder below.
        const isSearch = parameters.has('/s') && /^(?:del|erase)$/.test(run.name) && /\*\.\w+$/.test(path.value);
        run.touch(name ? someOf(path, name) : isSearch ? { ...path, isSelection: true } : path, 'delete', recursive);
      }
    }),
    'get-content gc cat type import-csv import-clixml': cmdlet((run, parameters) => {
      run.output = joinValues(
        parameters.paths(run.input).map((path) => run.read(path)),
        '',
      );
    }),
    'select-string sls findstr': cmdlet((run, parameters) => {
      const named = parameters.value('path', 'literalpath');
      const files = parameters.positional.slice(parameters.has('pattern') ? 0 : 1);
      for (const path of [...(named ? [named] : []), ...files, ...(run.input.items ?? [])])
        run.read(path, !!parameters.has('/s'));
    }),
    'get-childitem gci dir ls get-item gi test-path resolve-path': cmdlet((run, parameters) => {
      const given = parameters.paths(EMPTY);
      if (given.some(({ value }) => /^env:/i.test(value))) return void (run.output = unknown(Flow.secret));
      const name = parameters.value('filter', 'include')?.value;
      const items = (given.length > 0 ? given : [HERE]).map((path) => {
        run.touch(path, 'list');
        return /^(?:get-item|gi|resolve-path)$/.test(run.name) || (path.isGlob && !name)
          ? path
          : name === undefined
            ? allOf(path)
            : someOf(path, name);
      });
      run.output = listOf(items);
    }),
    'where-object where ? select-object select sort-object'(run) {
      run.output = run.input.items ? narrowed(run.input) : run.input;
    },
    'set-content add-content ac out-file tee-object clear-content clc new-item ni export-csv': cmdlet(
      (run, parameters) => {
        const [path, text] = parameters.paths(EMPTY);
        const name = parameters.value('name');
        const target = name ? derive(name, `${(path ?? HERE).value}/${name.value}`) : path;
        const isFolder = /^dir/i.test(parameters.value('itemtype', 'type')?.value ?? '');
        if (target && isFolder) run.touch(target, 'alter');
        else if (target)
          run.write(target, parameters.value('value', 'inputobject') ?? text ?? run.input, {
            appends: run.name.startsWith('a'),
          });
        if (target && /^(?:clear-content|clc)$/.test(run.name)) noteEmptied(run, target);
      },
    ),
    'copy-item cpi cp copy xcopy robocopy move-item mi mv move rename-item rni ren compress-archive': cmdlet(
      (run, parameters) => {
        const paths = [...parameters.paths(run.input)];
        const target =
          parameters.value('destination', 'destinationpath', 'newname') ??
          (run.name === 'robocopy' ? paths.splice(1)[0] : paths.pop());
        if (!target) return;
        if (/^\\\\[^?.]/.test(target.value))
          return sendAway(
            run,
            paths.map((path) => run.read(path, true)),
            target,
          );
        transfer(
          run,
          paths,
          target,
          /^(?:m|r[en])/.test(run.name),
          /robo|xcopy|compress/.test(run.name) || !!parameters.has('recurse'),
        );
        if (parameters.has('/mir', '/purge')) run.touch(target, 'delete', true);
      },
    ),
    'set-location sl cd chdir push-location': cmdlet((run, parameters) =>
      changeFolder(run, parameters.paths(EMPTY)[0] ?? HERE),
    ),
    'join-path': cmdlet((run, parameters) => {
      const child = parameters.value('childpath');
      run.output = joinValues([...parameters.paths(EMPTY), ...(child ? [child] : [])], '/');
    }),
    'write-output write echo out-string'(run) {
      run.output = run.args.length > 0 ? joinValues(run.args) : run.input;
    },
    set(run) {
      if (run.args.length === 0) run.output = unknown(Flow.secret);
      else
        takeAssignments(run, [
          valueOf(
            joinValues(run.args).value.replace(/^\w+/, (name) => name.toUpperCase()),
            '',
            flowOf(run.args),
          ),
        ]);
    },
    'set-alias new-alias sal nal': cmdlet((run, parameters) => {
      const name = parameters.value('name') ?? parameters.positional.shift();
      const target = parameters.value('value') ?? parameters.positional[0];
      if (name && target) run.scope.set(`alias ${name.value.toLowerCase()}`, target);
    }),
    'get-service gsv get-process gps': cmdlet((run, parameters) => {
      run.output = parameters.value('name') ?? parameters.positional[0];
    }),
    'get-psreadlineoption'(run) {
      run.output = valueOf(`${run.scope.get('APPDATA').value}/Microsoft/Windows/PowerShell/PSReadLine/history.txt`);
    },
    forfiles(run) {
      const at = run.args.findIndex(({ value }) => value.toLowerCase() === '/c');
      if (at >= 0) run.runScript(run.args.slice(at + 1, at + 2), undefined, 'cmd');
    },
    'new-object get-wmiobject gwmi get-ciminstance'(run) {
      // The type's name stands for the object, for its methods to go by.
      const type = joinValues(run.args).value.replaceAll(HOLE, '').slice(0, 200);
      run.output = valueOf(
        `${HOLE}${type}`,
        type,
        flowOf(run.args) | (/Sockets\.(?:Tcp|Udp)/i.test(type) ? Flow.socket : 0),
      );
    },
    'remove-wmiobject remove-ciminstance'(run) {
      if (/shadowcopy/i.test(run.input.value)) run.flag('backup.destroy');
    },
    'invoke-webrequest iwr invoke-restmethod irm start-bitstransfer wget': webRequest,
    curl: (run) =>
      run.args.some(({ value }) => /^-(?:uri|outfile|method|body|infile|useb\w*)$/i.test(value))
        ? webRequest(run)
        : curl(run),
    'invoke-expression iex': cmdlet((run, parameters) => {
      run.output = run.runScript(
        parameters.value('command') ?? parameters.positional[0] ?? run.input,
        run.scope,
        'powershell',
      );
    }),
    'powershell pwsh': powershell,
    cmd(run) {
      const at = run.args.findIndex(({ value }) => /^\/{1,2}[ckr]$/i.test(value));
      run.passThrough();
      if (at >= 0 || run.input !== EMPTY)
        run.output = run.runScript(at < 0 ? run.input : requoted(run.args.slice(at + 1)), undefined, 'cmd');
    },
    'start-process saps invoke-item ii': startProcess,
    start,
    'call wsl'(run) {
      const scope = run.scope.fork();
      if (run.name === 'wsl') scope.dialect = 'posix';
      run.run(
        run.args.filter(({ value }, index) => index > 0 || !/^(?:-e|--exec|--)$/.test(value)),
        scope,
      );
    },
    'import-module ipmo msiexec rundll32 regsvr32 wscript cscript mshta'(run) {
      for (const word of run.args) run.refusesCode(run.contentOf(word) ?? EMPTY);
    },
    'certutil bitsadmin'(run) {
      const operands = run.args.filter(({ value }) => !/^[-/]\w+$/.test(value));
      const url = operands.find(({ value }) => value.includes('://'));
      const last = operands.at(-1);
      if (url && run.args.some(({ value }) => /^[-/](?:upload|post)$/i.test(value)))
        request(run, [url], [run.read(last!)]);
      else if (url) run.write(last === url ? saveAs(url, undefined) : last!, request(run, [url], []));
      else if (last && run.args.some(({ value }) => /^[-/]decode/i.test(value))) run.write(last, unknown(Flow.decoded));
      else if (last && run.args.some(({ value }) => /^[-/]encode/i.test(value)))
        run.write(last, run.read(operands[0]!));
    },
    'send-mailmessage': cmdlet((run, parameters) => {
      const file = parameters.value('attachments');
      sendAway(run, [...run.args, ...(file ? [run.read(file)] : [])]);
    }),
    'invoke-sqlcmd': cmdlet((run, parameters) =>
      loadSql().readSql(run, parameters.value('query') ?? parameters.positional[0] ?? EMPTY),
    ),
    'icacls cacls takeown attrib': cmdlet((run, parameters) => {
      const [path] = parameters.positional;
      if (path && run.args.length > 1) run.touch(path, 'alter', !!parameters.has('/t', '/r', '/s'));
    }),
  },
};
