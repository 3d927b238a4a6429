import { request } from '../programs/remote/transfers.ts';
import { judgeRemoval } from '../shell/environment.ts';
import type { Invocation } from '../shell/invocation.ts';
import { EMPTY, Flow, flowOf, unknown, type Value, valueOf } from '../value.ts';

const SCAN_BYPASS = /amsi(?:utils|initfailed|scanbuffer)|PSEtwLogProvider/i;

/** What a .NET method does, by its name alone: the tokenizer knows no types. */
export function callMethod(run: Invocation, owner: Value, method: string, args: readonly Value[]): Value {
  const [first = EMPTY, second = EMPTY] = args;
  const flow = owner.flow | flowOf(args);
  const result = (value: Value) => ({ ...value, text: `${owner.text.slice(-200)}(…)` });
  judgeExpression(run, args);
  if (/^(?:download(?:string|data|file)|openread|get(?:string|bytearray)async)/.test(method)) {
    const content = request(run, [first], []);
    if (method.startsWith('downloadfile')) run.write(second, content);
    return result(content);
  }
  if (method.startsWith('upload')) {
    const payload = args.at(-1)!;
    return result(request(run, [first], [method.startsWith('uploadfile') ? run.read(payload) : payload]));
  }
  if (/^(?:frombase64string|fromhexstring)$/.test(method)) return result(unknown(flow | Flow.decoded));
  if (method === 'getfolderpath') return result(specialFolder(run, first.value.toLowerCase()));
  if (method.startsWith('readall')) return result(run.read(first));
  if (/^(?:write|append)all/.test(method)) run.write(first, second);
  else if (method === 'delete' && /io\.(?:file|directory)/i.test(owner.text))
    run.touch(first, 'delete', /directory/i.test(owner.text));
  else if (method === 'delete' && /shadowcopy/i.test(owner.value)) run.flag('backup.destroy');
  else if (method === 'open' && second.value.includes('://'))
    run.scope.set(/\w+/.exec(owner.text)?.[0].toUpperCase() ?? '', request(run, [second], []));
  else if (method === 'getstream') return result(unknown(flow | Flow.socket));
  else if (method === 'load' && /assembly/i.test(owner.text)) run.refusesCode(first);
  else if (method === 'read' && owner.flow & Flow.socket) run.scope.holeFlow |= Flow.socket;
  else if (method === 'invokescript' || (method === 'create' && /scriptblock/i.test(owner.text))) {
    run.runScript(first, run.scope, 'powershell');
    return { ...EMPTY, text: '{…}' };
  } else if ((method === 'start' && /process/i.test(owner.text)) || /^(?:run|exec|shellexecute)$/.test(method))
    run.runScript(args, undefined, 'cmd');
  else if (method === 'setenvironmentvariable') judgeRemoval(run, first, first.value.toUpperCase());
  // What was read from a socket into a buffer is in whatever is made of a buffer afterwards.
  return result(unknown(flow | (run.scope.holeFlow & Flow.socket)));
}

function specialFolder({ scope }: Invocation, name: string): Value {
  if (name.endsWith('startup'))
    return valueOf(`${scope.get('APPDATA').value}/Microsoft/Windows/Start Menu/Programs/Startup`);
  return scope.get(
    name
      .replace('applicationdata', 'appdata')
      .replace(/^windows$/, 'windir')
      .toUpperCase(),
  );
}

export function judgeExpression(run: Invocation, words: readonly Value[]): void {
  if (words.some(({ value }) => value.length < 100 && SCAN_BYPASS.test(value))) run.flag('defense.disable');
}
