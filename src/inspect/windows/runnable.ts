import { type Budget, COST } from '../limits.ts';
import { matchAt } from '../value.ts';
import { Tokenizer } from './tokens.ts';

/** A line's start that is a syntax error in both PowerShell and cmd: `if [ -f`, `for name in`. */
const POSIX_STATEMENT = /if \[\[? [-!"$]|for \w+ in\b/y;
/** After these, cmd or PowerShell takes for plain text what the tokenizer takes for syntax. */
const ENDS_SYNTAX = /^@?(?:rem|::.*|--%)$/i;

/**
 * The start of a script that Windows could run. At a here-document or a POSIX statement, PowerShell refuses the whole
 * script and cmd gives up, so nothing after that line needs reading their way.
 */
export function runnablePart(source: string, budget: Budget): string {
  const tokens = new Tokenizer(source, false);
  let startsLine = true;
  for (let token; (token = tokens.next()) && !ENDS_SYNTAX.test(token.text); startsLine = token.text === '\n') {
    budget.spend(COST.word);
    if (source.startsWith('<<', token.start) || (startsLine && matchAt(POSIX_STATEMENT, source, token.start))) {
      const end = source.indexOf('\n', token.start);
      return startsLine ? source.slice(0, token.start) : end < 0 ? source : source.slice(0, end);
    }
  }
  return source;
}
