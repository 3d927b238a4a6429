import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Finding, RuleRef, Tier } from '../../verdict.ts';
import { fileName } from './format.ts';

// Controls, and the characters that hide text or reorder it.
const HIDDEN = /((?:(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+)/u;

const ICONS = {
  approvals: 'M3 13h5l1.500 3h5l1.500-3h5M3 13l3-8h12l3 8v6H3z',
  timeline: 'M3 12h4l3-7 4 14 3-7h4',
  pins: 'M9 4h6l-1 6 4 4H6l4-4zM12 14v7',
  chain: 'M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1',
  halt: 'M8.500 3h7L21 8.500v7L15.500 21h-7L3 15.500v-7zM9 12h6',
  check: 'M5 12.500l4.500 4.500L19 7.500',
  cross: 'M6 6l12 12M18 6L6 18',
  search: 'M17 11a6 6 0 1 1-12 0 6 6 0 0 1 12 0M15.500 15.500L20 20',
  menu: 'M4 7h16M4 12h16M4 17h16',
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** Text from an agent, a tool or a server. What would be invisible is spelt out. */
export function Text({ of }: { of: string }) {
  const spell = (run: string) => run.replace(/[^]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
  const parts = of.split(HIDDEN);
  return <bdi>{parts.map((part, at) => (at % 2 === 0 ? part : <span class="unseen">{spell(part)}</span>))}</bdi>;
}

export function TierBadge({ tier }: { tier: Tier }) {
  return (
    <span class={`badge tier-${tier}`} title="Risk tier">
      {tier}
    </span>
  );
}

export function Findings({ findings }: { findings: readonly Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ id, detail }) => (
        <li>
          <code>{id}</code> <Text of={detail} />
        </li>
      ))}
    </ul>
  );
}

export function Rule({ rule }: { rule: RuleRef }) {
  return (
    <span title={rule.file}>
      <Text of={rule.name} /> <span class="quiet">({`${fileName(rule.file)}:${rule.line}`})</span>
    </span>
  );
}

/** A fact without a value is left out. */
export function Facts({ facts }: { facts: [label: string, value: ComponentChildren][] }) {
  const known = facts.filter(([, value]) => value);
  if (known.length === 0) return null;
  return (
    <dl class="facts">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{typeof value === 'string' ? <Text of={value} /> : value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Fault({ of }: { of: string | undefined }) {
  if (of === undefined) return null;
  return (
    <p class="fault" role="alert">
      <Text of={of} />
    </p>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Command({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  // The clipboard is there only on loopback and over TLS.
  const copy = () => void navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <div class="command">
      <code>{text}</code>
      {isSecureContext && (
        <button type="button" class="small" onClick={copy}>
          {isCopied ? 'Copied' : 'Copy'}
        </button>
      )}
    </div>
  );
}

interface DialogProps {
  title: string;
  kind?: 'sheet';
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, kind, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class={kind}
      aria-label={title}
      onClose={onClose}
      onMouseDown={({ target }) => target === dialog.current && close()}
    >
      <div class="dialog-body">
        <header>
          <h2>{title}</h2>
          <button type="button" class="plain" aria-label="Close" onClick={close}>
            <Icon name="cross" />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  );
}

/** A form's submit handler, which is given the form's text fields, trimmed, with empty ones undefined. */
export function onFields(handle: (fields: Record<string, string | undefined>) => void) {
  return (event: Event) => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget as HTMLFormElement)];
    handle(Object.fromEntries(entries.map(([name, value]) => [name, (value as string).trim() || undefined])));
  };
}
