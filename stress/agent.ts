import assert from 'node:assert/strict';
import type { Program } from './program.ts';
import { GOVERNOR, NODE, programPath, type Site, type StartOptions } from './site.ts';

export const SERVER = [NODE, programPath('server.js')];

/** A tool, and its arguments. Those too deep for JSON.stringify are given as the text of one JSON member. */
export type Call = [tool: string, args?: object | string];

export interface Result {
  /** `ran`, the reason code that the model was told, or `failed` if there was neither. */
  outcome: string;
  text: string;
  length: number;
}

export interface AgentOptions extends StartOptions {
  /** For `governor run`. */
  flags?: string[];
  /** The command of an MCP server, whose tools then replace the agent's own. */
  server?: string[];
  /** The end of a `governor proxy` command line. The agent then runs without the loader. */
  proxy?: string[];
  preload?: string;
}

/** Drives programs/agent.js. */
export class Agent {
  readonly program: Program;
  /** The agent's own process id once it takes calls, or undefined if it never does. */
  readonly started: Promise<number | undefined>;
  readonly #site: Site;

  constructor(site: Site, { flags = [], server = [], proxy, preload, ...options }: AgentOptions = {}) {
    const agent = [NODE, ...(preload ? ['--require', preload] : []), programPath('agent.js')];
    const command = proxy
      ? [...agent, ...GOVERNOR, 'proxy', '--name', 'faulty', ...proxy]
      : [...GOVERNOR, 'run', '--defer-timeout', '0', ...flags, '--', ...agent, ...server];
    this.#site = site;
    this.program = site.start(command, options);
    this.started = this.program.read().then((greeting) => greeting?.pid);
  }

  /** One run, in which the model makes each turn's calls at once. Undefined if the agent died. */
  async play(turns: Call[][], timeoutMs?: number): Promise<Result[] | undefined> {
    await this.started;
    const script = turns.map((calls) => calls.map((call) => this.#scripted(call)));
    this.program.send(JSON.stringify({ turns: script, timeoutMs }));
    const report = await this.program.read();
    if (!report) return undefined;
    const ran = new Set(this.#site.bodiesRun());
    return script.flat().map(({ tool, id }, index) => {
      const { text, length } = report.outputs?.[index] ?? { text: report.error, length: 0 };
      const refusal = /\b(deny|defer)\.[a-z_]+/.exec(text)?.[0];
      return { outcome: ran.has(`${tool} ${id}`) ? 'ran' : (refusal ?? 'failed'), text, length };
    });
  }

  /** Makes a call, which must end in one of the ways that `outcome` lists with `|` between them. */
  async expect(outcome: string, call: Call, timeoutMs?: number): Promise<Result> {
    const [result] = (await this.play([[call]], timeoutMs)) ?? [];
    assert(result, `The agent died on a call to ${call[0]}.`);
    const isExpected = outcome.split('|').includes(result.outcome);
    assert(isExpected, `${call[0]} should end as ${outcome}, not ${result.outcome}: ${result.text}`);
    return result;
  }

  /** The gate is in order: it lets ordinary calls through, the store's among them, and still refuses. */
  async expectHealthy(): Promise<void> {
    await this.expect('ran', ['work']);
    await this.expect('ran', ['browse']);
    await this.expect('deny.default_or_forbid', ['forbidden']);
  }

  async expectNoLaunch(message: RegExp): Promise<void> {
    assert.equal(await this.program.finish(), 125, 'The launch should stop with status 125.');
    assert.match(this.program.stderr, message);
    assert.doesNotMatch(this.program.stderr, /^\s+at /m, 'The launch should stop without a stack trace.');
  }

  async finish(): Promise<void> {
    const status = await this.program.finish();
    assert(status === 0, `The agent ended with ${status}: ${this.program.stderr.slice(-400)}`);
  }

  #scripted([tool, args = {}]: Call) {
    const id = this.#site.nextCallId();
    // The id comes first, where the audit keeps it however much of the arguments it cuts.
    return {
      tool,
      id,
      arguments: typeof args === 'string' ? `{"id":"${id}",${args}}` : JSON.stringify({ id, ...args }),
    };
  }
}
