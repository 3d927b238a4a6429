// Where the console is lives in the address, so that any view can be sent to a colleague.
import { useState } from 'preact/hooks';
import { type Query, queryText } from './api.ts';
import { useWindowEvent } from './hooks.ts';

export interface Place {
  page: string;
  query: Query;
}

function currentPlace(): Place {
  const [, page = '', query = ''] = /^#\/(\w*)\??(.*)$/.exec(location.hash) ?? [];
  return { page: page || 'approvals', query: Object.fromEntries(new URLSearchParams(query)) };
}

export function linkTo(page: string, query: Query = {}): string {
  return `#/${page}${queryText(query)}`;
}

/** A link to this page, with these parts of the query changed. */
export function linkWith(changes: Query): string {
  const { page, query } = currentPlace();
  return linkTo(page, { ...query, ...changes });
}

export function change(changes: Query): void {
  location.replace(linkWith(changes));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useWindowEvent('hashchange', () => setPlace(currentPlace()));
  return place;
}
