// Rules must see arguments after the schema's defaults and transforms, yet a transform must run only once.
// So we parse ahead of the SDK, and the SDK's own call to the parser is then handed our outcome.
import { rebind } from '../seam.ts';

type Parser = (input: string) => unknown;

export type Parsed = { success: true; value: unknown } | { success: false; error: unknown };

export interface InputParser {
  parse(input: string): Parsed;
  /** Runs `work`, during which the SDK's next parse of `input` gives `parsed`. */
  handOver<T>(input: string, parsed: Parsed, work: () => Promise<T>): Promise<T>;
}

interface SchemaExports {
  getSchemaAndParserFromInputType(this: void, ...parameters: unknown[]): { schema: object; parser: Parser };
}

const parsersBySchema = new WeakMap<object, InputParser>();

/** The parser behind a tool's `parameters` or a handoff's `inputJsonSchema`. */
export function parserFor(schema: object | undefined): InputParser | undefined {
  return schema && parsersBySchema.get(schema);
}

export function patchParsers(exports: SchemaExports): void {
  rebind(exports, 'getSchemaAndParserFromInputType', (original) => (...parameters) => {
    const made = original(...parameters);
    const waiting = new Set<{ input: string; parsed: Parsed }>();

    parsersBySchema.set(made.schema, {
      parse(input) {
        try {
          return { success: true, value: made.parser(input) };
        } catch (error) {
          return { success: false, error };
        }
      },
      async handOver(input, parsed, work) {
        const entry = { input, parsed };
        waiting.add(entry);
        try {
          return await work();
        } finally {
          waiting.delete(entry);
        }
      },
    });

    function parser(input: string): unknown {
      for (const entry of waiting) {
        if (entry.input !== input) continue;
        waiting.delete(entry);
        if (entry.parsed.success) return entry.parsed.value;
        throw entry.parsed.error;
      }
      return made.parser(input);
    }
    return { ...made, parser };
  });
}
