import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isRecord } from '../json.ts';
import { type Gap, Project, type SourceFile } from './project.ts';
import { handoffsTo, recognise, type Sighting, type Stranger, toolName } from './recognise.ts';
import type { Scope } from './scope.ts';
import { childrenOf, isFunction, type Node, spelling } from './syntax.ts';
import { argumentOf, type CallNode, evaluate, isCall, methodOf, shaped, type Value } from './values.ts';

export type Found = Sighting & { where: string };

export interface Survey {
  name: string;
  /** The names of package.json's scripts. */
  scripts: string[];
  files: number;
  found: Found[];
  gaps: Gap[];
}

/** A file without any of these words defines nothing. A NUL means that it is not UTF-8, which parsing will report. */
const WORTH_PARSING = /tool|agent|handoff|mcp|modelcontextprotocol|\0/i;
const SERVER_LISTS = ['.mcp.json', 'mcp.json', '.cursor/mcp.json', '.vscode/mcp.json'];
/** Factories that call factories. */
const MAX_NESTING = 3;

export function survey(root: string): Survey {
  const project = new Project(root);
  const readJson = (file: string) => {
    const text = existsSync(join(root, file)) ? project.read(file) : undefined;
    return recordOf(text && project.attempt(file, () => JSON.parse(text.trim()) as unknown));
  };
  const sources = project.files.flatMap((file) => {
    const text = project.read(file);
    return (text !== undefined && WORTH_PARSING.test(text) && project.parse(file, text)) || [];
  });

  // The first walk learns which functions and loops hold a name that is not known. The second fills those in.
  const walker = new Walker();
  const walk = (source: SourceFile) =>
    project.attempt(source.file, () => walker.walk(source.program, source.scope) ?? true);
  const sound = sources.filter(walk);
  if (walker.templates.size > 0) {
    walker.restart();
    sound.forEach(walk);
  }

  const { found, gaps } = walker.results();
  for (const where of SERVER_LISTS) {
    const { mcpServers, servers } = readJson(where);
    for (const name of Object.keys(recordOf(mcpServers ?? servers))) found.push({ kind: 'server', name, where });
  }
  const manifest = readJson('package.json');
  return {
    name: typeof manifest.name === 'string' && manifest.name ? manifest.name.replace(/^@.*\//, '') : basename(root),
    scripts: Object.keys(recordOf(manifest.scripts)),
    files: project.files.length,
    found,
    gaps: [...gaps, ...project.gaps],
  };
}

function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

interface Note {
  node: Node;
  item: Sighting | Stranger;
  where: string;
  /** Made while a template was being filled in, rather than where it is written. */
  isFilled: boolean;
}

class Walker {
  /** The functions and loops around each name that was not known. */
  readonly templates = new Set<Node>();
  private notes: Note[] = [];
  private readonly enclosing: Node[] = [];
  /** The places from which templates are being filled in, outermost first. */
  private readonly callers: string[] = [];

  restart(): void {
    this.notes = [];
  }

  results(): { found: Found[]; gaps: Gap[] } {
    const filled = new Set(this.notes.filter(({ isFilled }) => isFilled).map(({ node }) => node));
    const found: Found[] = [];
    const gaps: Gap[] = [];
    for (const { node, item, where, isFilled } of this.notes) {
      if (!isFilled && filled.has(node)) continue;
      if ('problem' in item) gaps.push({ where, problem: item.problem });
      else found.push({ ...item, name: item.kind === 'server' ? item.name : item.name && toolName(item.name), where });
    }
    return { found, gaps };
  }

  walk(node: Node, outer: Scope, args?: readonly Value[]): void {
    const scope = node.type === 'Program' ? outer : outer.enter(node, args);
    const isTemplate = isFunction(node) || node.type === 'ForOfStatement';
    if (isTemplate) this.enclosing.push(node);
    if (isCall(node)) {
      this.note(node, scope, recognise({ type: 'call', node, scope }));
      if (this.templates.size > 0) this.fillCall(node, scope);
    } else if (node.type === 'ForOfStatement' && !args) {
      for (const item of shaped(evaluate(node.right, outer), 'list')?.items ?? []) this.fill(node, outer, [item]);
    } else if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression') {
      if (spelling(node.left.property) === 'handoffs') this.note(node, scope, handoffsTo(evaluate(node.right, scope)));
    }
    for (const child of childrenOf(node)) this.walk(child, scope);
    if (isTemplate) this.enclosing.pop();
  }

  private note(node: Node, scope: Scope, items: readonly (Sighting | Stranger)[]): void {
    for (const item of items) {
      const isFilled = this.callers.length > 0;
      this.notes.push({ node, item, where: this.callers[0] ?? placeOf(node, scope), isFilled });
      if ('kind' in item && item.name === undefined) for (const outer of this.enclosing) this.templates.add(outer);
    }
  }

  /** `makeTool('a')`, and `names.map(makeTool)`. */
  private fillCall(node: CallNode, scope: Scope): void {
    const method = methodOf(node);
    const isLoop = method && /^(?:map|flatMap|forEach)$/.test(method.name ?? '');
    const code = shaped(isLoop ? argumentOf({ node, scope }, 0) : evaluate(node.callee, scope), 'function');
    if (!code || !this.templates.has(code.node)) return;
    const calls = isLoop
      ? (shaped(evaluate(method.receiver, scope), 'list')?.items ?? []).map((item) => [item])
      : [node.arguments.map((argument) => evaluate(argument, scope))];
    for (const args of calls) if (args.length > 0) this.fill(code.node, code.scope, args, placeOf(node, scope));
  }

  private fill(template: Node, scope: Scope, args: readonly Value[], caller = placeOf(template, scope)): void {
    if (!this.templates.has(template) || this.callers.length === MAX_NESTING) return;
    this.callers.push(caller);
    try {
      this.walk(template, scope, args);
    } finally {
      this.callers.pop();
    }
  }
}

function placeOf(node: Node, scope: Scope): string {
  return `${scope.module.file}:${node.loc?.start.line}`;
}
