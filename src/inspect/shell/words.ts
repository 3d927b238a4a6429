import type { Word, WordPart } from 'unbash';
import { forEachChild, type ParameterExpansionPart, type ParsedScript, type SyntaxNode } from 'unbash';
import { checkWords } from '../limits.ts';
import { loadShell } from '../parts.ts';
import { derive, HOLE, isKnown, joinValues, unknown, type Value, valueOf } from '../value.ts';
import { isWindowsWord } from '../windows/signs.ts';
import { expandBraces, literal } from './braces.ts';
import { Fields, separatorsOf } from './fields.ts';
import type { Scope } from './scope.ts';

/** Reads a substitution's commands and gives what they print. `>( )` is fed by the command that it belongs to. */
type Substitute = (script: ParsedScript | undefined, scope: Scope, isSink: boolean) => Value;

/** A word without any of these is its own value. */
const SPECIAL = /["'\\$`*?[{~(\x1a%^]/;
const SIMPLY_QUOTED = /^(?:'[^'\x1a]*'|"[^"\\$`\x1a%]*")$/;

/** Expands words as the shell would, as far as that can be known beforehand. */
export class Expander {
  readonly #substitute: Substitute;

  constructor(substitute: Substitute) {
    this.#substitute = substitute;
  }

  /** Adds the word's fields to `into`. */
  fields(word: Word, scope: Scope, into: Value[]): void {
    const { text } = word;
    if (!SPECIAL.test(text)) return void into.push(valueOf(text));
    if (isWindowsWord(text)) scope.scan.looksLikeWindows = true;
    if (SIMPLY_QUOTED.test(text)) return void into.push(valueOf(text.slice(1, -1), text));
    for (const parts of expandBraces(word.parts ?? [literal(word.value)], scope.scan.budget)) {
      for (const field of this.#expand(parts, text, scope, true)) into.push(field);
      checkWords(into.length);
    }
  }

  /** A word that is not split, such as an assignment's value. */
  single(word: Word, scope: Scope): Value {
    const { text } = word;
    if (!SPECIAL.test(text)) return valueOf(text);
    return this.unsplit(word.parts ?? [literal(word.value)], text, scope);
  }

  unsplit(parts: readonly WordPart[], text: string, scope: Scope): Value {
    const fields = this.#expand(parts, text, scope, false);
    return fields.length === 1 ? fields[0]! : { ...joinValues(fields), text };
  }

  /** Reads the substitutions anywhere in a node whose own value does not matter. */
  substitutionsIn(node: SyntaxNode, scope: Scope): number {
    if (node.type === 'Script') return this.#substitute(node, scope, false).flow;
    let flow = 0;
    scope.scan.budget.enter();
    forEachChild(node, (child) => void (flow |= this.substitutionsIn(child, scope)));
    scope.scan.budget.leave();
    return flow;
  }

  #expand(parts: readonly WordPart[], text: string, scope: Scope, splits: boolean): Value[] {
    const fields = new Fields(text);
    scope.scan.budget.enter();
    for (const part of parts) this.#addPart(part, fields, scope, splits);
    scope.scan.budget.leave();
    if (text.includes(HOLE)) fields.flow |= scope.holeFlow;
    fields.end();
    const [first] = fields.done;
    if (first?.value[0] === '~' && (text[0] === '~' || text[0] === '{')) {
      fields.done[0] = derive(first, scope.expandTilde(first.value));
    }
    return fields.done;
  }

  #addPart(part: WordPart, fields: Fields, scope: Scope, splits: boolean): void {
    const addExpansion = (value: Value, listsItems: boolean) =>
      fields.addExpansion(value, splits ? separatorsOf(scope) : undefined, listsItems);
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return fields.addText(part.value);
      case 'Glob':
        fields.isGlob = true;
        return fields.addText(part.value);
      case 'ExtendedGlob':
        this.substitutionsIn(part, scope);
        fields.isGlob = true;
        return fields.addText(part.operator !== '!' && /^[\w.-]+$/.test(part.pattern) ? part.pattern : '*');
      case 'BraceExpansion':
        this.substitutionsIn(part, scope);
        return fields.addText(part.parts ? HOLE : part.text);
      case 'DoubleQuoted':
      case 'LocaleString':
        // `"$@"` of no arguments is no field at all.
        fields.isStarted = !/^"\$(?:@|\{@\}|\{\w+\[@\]\})"$/.test(part.text) || fields.isStarted;
        for (const child of part.parts) this.#addPart(child, fields, scope, false);
        return;
      case 'SimpleExpansion':
        return addExpansion(scope.get(part.text.slice(1)), part.text === '$@');
      case 'ParameterExpansion':
        return addExpansion(this.#parameter(part, scope), part.text.includes('@'));
      case 'CommandExpansion': {
        const printed = this.#substitute(part.script, scope, false);
        // With several possible folders, the command around it is read once for each.
        const output =
          /^(?:\$\(pwd\)|`pwd`)$/.test(part.text) && !scope.functionNamed('pwd') ? scope.get('PWD') : printed;
        const trimmed = output.items ? output : { ...output, value: output.value.trimEnd() };
        return addExpansion(trimmed, output.items?.length === 1);
      }
      case 'ProcessSubstitution': {
        // It names a file that holds the output, and is noted as one.
        const { scan } = scope;
        const output = this.#substitute(part.script, scope, part.operator === '>');
        const path = `/dev/fd/${63 + ((scan.files ??= new Map())).size}`;
        scan.files.set(path, output);
        return fields.addText(path);
      }
      case 'ArithmeticExpansion':
        this.substitutionsIn(part, scope);
        return fields.addText(HOLE);
    }
  }

  #parameter(part: ParameterExpansionPart, scope: Scope): Value {
    const { operation, index } = part;
    const stored = scope.get(part.parameter);
    if (operation?.type === 'Default' && !index && !part.prefix) {
      const operand = this.single(operation.operand, scope);
      if (operation.operator.endsWith('?')) return stored;
      if (operation.operator.endsWith('+')) return stored.value === '' ? stored : eitherOf(operand, stored, scope, '');
      const chosen = stored.value === '' ? operand : eitherOf(stored, stored, scope, operand);
      if (operation.operator.endsWith('=')) scope.set(part.parameter, chosen);
      return chosen;
    }
    const flow = stored.flow | (operation || index ? this.substitutionsIn(part, scope) : 0);
    // Expanding a value as a prompt runs the substitutions in it.
    if (operation?.type === 'Transform' && operation.operand.text === 'P')
      loadShell().readScript('posix', stored, scope.fork(), stored);
    if (part.prefix === '!' && /^\w+$/.test(stored.value) && !operation) return scope.get(stored.value);
    if (part.prefix) return unknown(part.prefix === '#' ? 0 : flow);
    if (index && !/^[@*]$/.test(index.text)) return stored.items?.[Number(index.text)] ?? unknown(flow);
    if (!operation) return stored;
    return isKnown(stored) && !stored.isGlob ? derive(stored, transform(stored.value, part)) : unknown(flow);
  }
}

/** `${X:-fallback}`: when X is unknown, the command is read once with each. */
function eitherOf(usual: Value, stored: Value, scope: Scope, fallback: Value | ''): Value {
  if (stored.value !== HOLE) return usual;
  scope.choices = Math.max(scope.choices, 2);
  return scope.choice === 0 ? usual : fallback || valueOf('');
}

/** The operations that can spell one word from another; any other gives an unknown value. */
function transform(value: string, { operation }: ParameterExpansionPart): string {
  const isPlain = (word: Word) => /^[\w./ -]*$/.test(word.text);
  if (operation?.type === 'Slice' && /^\d+$/.test(operation.offset.text + (operation.length?.text ?? ''))) {
    const start = Number(operation.offset.text);
    return value.slice(start, operation.length && start + Number(operation.length.text));
  }
  if (operation?.type === 'CaseModification' && operation.operator.length === 2 && !operation.operand?.text) {
    return operation.operator === '^^' ? value.toUpperCase() : value.toLowerCase();
  }
  if (operation?.type === 'Remove' && isPlain(operation.operand)) {
    const { text } = operation.operand;
    if (operation.operator[0] === '#') return value.startsWith(text) ? value.slice(text.length) : value;
    return value.endsWith(text) ? value.slice(0, value.length - text.length) : value;
  }
  if (operation?.type === 'Replace' && isPlain(operation.pattern) && isPlain(operation.replacement)) {
    const [from, to] = [operation.pattern.text, operation.replacement.text];
    if (operation.operator === '/') return value.replace(from, to);
    if (operation.operator === '//' && to.length <= 2 * from.length) return value.replaceAll(from, to);
  }
  return HOLE;
}
