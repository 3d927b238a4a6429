import { type Flags, readConfig } from '../src/config.ts';
import { onFirstUse } from '../src/dist.ts';
import { UserError } from '../src/errors.ts';
import { isSdkLoaded } from './hooks/detect.ts';
import { installHooks, isHooksThread } from './hooks/index.ts';

const INSTALLED = Symbol.for('governor.installed');

const loadLaunch = onFirstUse<typeof import('../src/launch/launch.ts')>('launch');

/**
 * Governs this process and its children, as `governor run` would. It must come before the SDK is loaded:
 * call it, then `await import()` the agent. Does nothing if the process is already governed.
 */
export function install(flags: Flags = {}): void {
  if (INSTALLED in globalThis || isHooksThread()) return;
  const config = readConfig(flags);
  const isOff = config.mode === 'off';
  // Inside a launch, the first process has checked and announced everything, and children stay silent and quick.
  const isFirst = config.runId === undefined || isOff;
  if (isSdkLoaded() && !isOff) {
    throw new UserError(
      'The OpenAI Agents SDK was loaded before governor, which can no longer patch it. ' +
        'Call install() first and then load the agent with import(), or start it with `governor run`.',
    );
  }
  if (isFirst) {
    const launch = loadLaunch().beginLaunch(config);
    if (!launch) return;
    Object.assign(process.env, launch.variables);
    process.on('exit', (status) => launch.finish({ status }));
  }
  Object.defineProperty(globalThis, INSTALLED, { value: true });
  installHooks(config.home);
}
