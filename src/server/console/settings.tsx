import { useState } from 'preact/hooks';
import type { Status } from '../operator-routes.ts';
import { signOut } from './api.ts';
import { Dialog, Facts } from './parts.tsx';

const THEME = 'governor.theme';

const KEYS = [
  ['1 – 4', 'Go to a page'],
  ['j  k', 'Next or previous item'],
  ['a', 'Move to Approve; Enter confirms'],
  ['d', 'Deny, with a reason'],
  ['/', 'Search the timeline'],
  ['h', 'Halt'],
  ['?', 'This panel'],
] as const;

export function applyTheme(): string {
  return (document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? 'system');
}

export function Settings({ status, onClose }: { status: Status | undefined; onClose: () => void }) {
  const [theme, setTheme] = useState(applyTheme);
  const choose = (chosen: string) => {
    localStorage.setItem(THEME, chosen);
    setTheme(applyTheme());
  };
  return (
    <Dialog title="This console" onClose={onClose}>
      <Facts
        facts={[
          ['Signed in as', status?.operator],
          ['Store', status?.store],
          ['Policy', status && `${status.policy.file ?? 'none'} (${status.policy.digest.slice(0, 16)})`],
          ['API', <a href="openapi.json">openapi.json</a>],
        ]}
      />
      <div class="segments" role="group" aria-label="Theme">
        {['system', 'light', 'dark'].map((each) => (
          <button type="button" aria-pressed={each === theme} onClick={() => choose(each)}>
            {each}
          </button>
        ))}
      </div>
      <dl class="facts keys">
        {KEYS.map(([key, what]) => (
          <div>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{what}</dd>
          </div>
        ))}
      </dl>
      <button type="button" onClick={() => signOut()}>
        Sign out
      </button>
    </Dialog>
  );
}
