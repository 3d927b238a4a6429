import { redactText } from '../audit/redact/redact.ts';

// Pins are stored under an address and shown with it, so it holds no credential and outlives a rotated one.

export function commandAddress(command: readonly string[]): string {
  return redactText(command.join(' '));
}

export function urlAddress(url: URL): string {
  return redactText(`${url.origin}${url.pathname}${url.search}`);
}
