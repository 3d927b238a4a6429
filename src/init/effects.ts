import type { Scope } from './scope.ts';
import { childrenOf, type Node, spelling } from './syntax.ts';
import { argumentOf, type CallNode, evaluate, isCall, member, shaped, textOf, type Value } from './values.ts';

/** Each completes the sentence "This tool…". */
export type Effect =
  'runs commands' | 'evaluates code' | 'changes files' | 'sends messages' | `makes ${string} requests`;

const RUNNERS = /^(?:(?:node:)?child_process|execa|zx|shelljs|cross-spawn)$/;
const FILE_SYSTEMS = /^(?:(?:node:)?fs(?:\/promises)?|fs-extra)$/;
/** Appending is left out: that is how a tool keeps a log. */
const FILE_CHANGES = /^(?:write|rm|unlink|rename|remove|move|truncate|chmod|cp|copy|output|createWrite)/;
const MAILERS = /^(?:nodemailer|resend|@sendgrid\/mail|twilio)$/;

/** What a tool's own code, or a function of the project that it calls, plainly does beyond reading. */
export function effectOf(body: Value, seen = new Set<Node>()): Effect | undefined {
  const code = shaped(body, 'function');
  if (!code || seen.has(code.node)) return undefined;
  seen.add(code.node);
  return effectIn(code.node, code.scope, seen);
}

function effectIn(node: Node, outer: Scope, seen: Set<Node>): Effect | undefined {
  const scope = outer.enter(node);
  let effect = isCall(node) ? effectOfCall(node, scope, seen) : undefined;
  for (const child of childrenOf(node)) effect ??= effectIn(child, scope, seen);
  return effect;
}

function effectOfCall(node: CallNode, scope: Scope, seen: Set<Node>): Effect | undefined {
  const argument = (index: number) => argumentOf({ node, scope }, index);
  const name = spelling(node.callee);
  if (name === 'eval' || name === 'Function') return 'evaluates code';
  if (name === 'fetch') {
    // POST says nothing: many searches use it.
    const method = textOf(member(argument(1), 'method'))?.toUpperCase();
    if (method && /^(?:PUT|PATCH|DELETE)$/.test(method)) return `makes ${method} requests`;
  }

  const callee = evaluate(node.callee, scope);
  const made = shaped(callee, 'call');
  // `promisify(exec)` does what `exec` does.
  const imported = shaped(made ? argumentOf(made, 0) : callee, 'import');
  if (!imported) return effectOf(callee, seen);
  if (RUNNERS.test(imported.from)) {
    // A fixed program, such as `rg` with arguments, is the tool's own business, unless it is a shell.
    const program = textOf(argument(0));
    const isFixed = program && !/(?:^|\/)(?:\w{0,4}sh|cmd|powershell|node|python3?)$/.test(program);
    return isFixed && !member(argument(2), 'shell') ? undefined : 'runs commands';
  }
  if (FILE_SYSTEMS.test(imported.from) && FILE_CHANGES.test(imported.path.at(-1) ?? '')) return 'changes files';
  return MAILERS.test(imported.from) ? 'sends messages' : undefined;
}
