import { stripVTControlCharacters, styleText } from 'node:util';
import type { Decision, Tier } from '../verdict.ts';

type Style = Parameters<typeof styleText>[0];

const STYLES: Record<Decision | Tier, Style> = {
  permit: 'green',
  defer: 'yellow',
  deny: 'red',
  green: 'green',
  yellow: 'yellow',
  red: 'red',
  black: ['bold', 'magenta'],
};

export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function paintLevel(level: Decision | Tier, text: string = level): string {
  return paint(STYLES[level], text);
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: unknown): void {
  // JSON leaves C1 controls and direction marks raw, and terminals act on them.
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape));
}

/** Aligned columns. Cells may be painted, so pass untrusted text through `printable` first. */
export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [header.map((title) => paint('dim', title)), ...rows];
  const widthOf = (cell = '') => stripVTControlCharacters(cell).length;
  const widths = header.map((_, column) => lines.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0));
  for (const row of lines) {
    const cells = row.map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)));
    print(cells.join('  ').trimEnd());
  }
}
