import { useEffect, useState } from 'preact/hooks';
import { Approvals } from './approvals.tsx';
import { Chain, useVerification } from './chain.tsx';
import { HaltBanner, HaltDialog } from './halt.tsx';
import { pause, stepFocus, useKeys, useStatus, useTask } from './hooks.ts';
import { Icon, Text } from './parts.tsx';
import { Pins } from './pins.tsx';
import { linkTo, usePlace } from './place.ts';
import { Receipt } from './receipt.tsx';
import { Settings } from './settings.tsx';
import { Timeline } from './timeline.tsx';

const PAGES = ['approvals', 'timeline', 'pins', 'chain'] as const;
const TOAST_MS = 4000;

export function Frame() {
  const { status, fault } = useStatus();
  const verification = useVerification();
  const place = usePlace();
  const page = PAGES.find((name) => name === place.page) ?? 'approvals';
  const [dialog, setDialog] = useState<'halt' | 'settings'>();
  const [toast, say] = useState('');
  const close = () => setDialog(undefined);

  const pending = status?.approvals.length ?? 0;
  const isBroken = verification.value?.result.ok === false;
  const alerts = { approvals: pending, timeline: 0, pins: status?.changedPins.length, chain: isBroken && '!' };
  useEffect(() => {
    document.title = `${fault ? '(offline) ' : pending > 0 ? `(${pending}) ` : ''}governor`;
  }, [pending, fault]);
  useTask([toast], async (signal) => {
    await pause(TOAST_MS);
    if (!signal.aborted) say('');
  });
  useKeys({
    ...Object.fromEntries(PAGES.map((name, at) => [at + 1, () => (location.hash = linkTo(name))])),
    j: () => stepFocus(1),
    k: () => stepFocus(-1),
    h: () => setDialog('halt'),
    '?': () => setDialog('settings'),
    '/'() {
      if (page !== 'timeline') location.hash = linkTo('timeline');
      setTimeout(() => document.getElementById('search')?.focus(), 50);
    },
  });

  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo('approvals')}>
          <img src="icon.svg" alt="" width={24} height={24} /> governor
        </a>
        <nav aria-label="Pages">
          {PAGES.map((name) => (
            <a href={linkTo(name)} aria-current={name === page ? 'page' : undefined}>
              <Icon name={name} />
              <span>{name}</span>
              {alerts[name] ? <b class={name}>{alerts[name]}</b> : null}
            </a>
          ))}
        </nav>
        <span class={`dot link ${fault ? 'deny' : status ? 'permit' : 'event'}`}>
          {fault ? 'Offline' : status ? 'Live' : 'Connecting'}
        </span>
        <button type="button" class="deny" onClick={() => setDialog('halt')}>
          <Icon name="halt" /> Halt
        </button>
        <button type="button" class="plain" aria-label="Settings and keys" onClick={() => setDialog('settings')}>
          <Icon name="menu" />
        </button>
      </header>
      {fault !== undefined && (
        <div class="banner warning" role="alert">
          <p>
            <Text of={fault} /> What is shown may be out of date. Trying again.
          </p>
        </div>
      )}
      {status?.halts.map((halt) => (
        <HaltBanner key={halt.agentId ?? ''} halt={halt} />
      ))}
      {status?.isObserving && (
        <div class="banner warning">
          <p>This server only observes: it records the calls that are put to it, and refuses none.</p>
        </div>
      )}
      <main>
        {page === 'approvals' && status && <Approvals status={status} say={say} />}
        {page === 'timeline' && <Timeline query={place.query} />}
        {page === 'pins' && status && <Pins status={status} say={say} />}
        {page === 'chain' && <Chain verification={verification} />}
      </main>
      {place.query.receipt && <Receipt key={place.query.receipt} id={place.query.receipt} />}
      {dialog === 'halt' && <HaltDialog onClose={close} />}
      {dialog === 'settings' && <Settings status={status} onClose={close} />}
      <div class="toast" role="status">
        {toast && <Text of={toast} />}
      </div>
    </>
  );
}
