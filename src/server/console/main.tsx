import { render } from 'preact';
import { useState } from 'preact/hooks';
import { hasCredential, SIGNED_OUT, signIn } from './api.ts';
import { Frame } from './frame.tsx';
import { useWindowEvent } from './hooks.ts';
import { Command, Fault, onFields } from './parts.tsx';
import { applyTheme } from './settings.tsx';

/** A fragment never reaches a server or its logs. It is taken out of the address at once. */
function isSignedIn(): boolean {
  if (location.hash.startsWith('#credential=')) {
    signIn(location.hash);
    history.replaceState(null, '', location.pathname);
  }
  return hasCredential();
}

function Console() {
  const [session, setSession] = useState<{ isIn: boolean; why?: string }>(() => ({ isIn: isSignedIn() }));
  useWindowEvent('hashchange', () => isSignedIn() && setSession({ isIn: true }));
  useWindowEvent<CustomEvent<string | null>>(SIGNED_OUT, ({ detail }) =>
    // Requests that were still under way fail too, and only the first says why.
    setSession((before) => (before.isIn ? { isIn: false, why: detail ?? undefined } : before)),
  );
  if (session.isIn) return <Frame />;

  const submit = onFields(({ credential = '' }) => {
    signIn(credential);
    setSession({ isIn: true });
  });
  return (
    <main class="entrance">
      <form class="card fields" onSubmit={submit}>
        <h1 class="brand">
          <img src="icon.svg" alt="" width={28} height={28} /> governor
        </h1>
        <label>
          Operator credential
          <input name="credential" type="password" autocomplete="current-password" required autofocus />
        </label>
        <Fault of={session.why} />
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="quiet">To get one, run this as the account that serves:</p>
        <Command text="governor serve credential --operator YOUR_NAME" />
      </form>
    </main>
  );
}

applyTheme();
render(<Console />, document.body);
