import type { Secret } from '../../inspect/secrets.ts';

/** Sixteen digits in fours, or American Express's 4-6-5; or a US social security number with its dashes. */
const NUMBER =
  /(?<![\w/]|\d[.-])(?:(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6[0245]\d\d)([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d\d([ -]?)\d{6}\2\d{5}|(\d{3}-\d\d-\d{4}))(?!\w|[.-]\d)/g;
const SHORTEST = '000-00-0000'.length;
/** As on a receipt, so that a reader can tell one card from another. */
const KEPT_DIGITS = 4;
const NONE: readonly Secret[] = [];

/** Card and social security numbers, which customers type into a chat and no log may hold. */
export function findPersonalNumbers(text: string): readonly Secret[] {
  if (text.length < SHORTEST || text.search(NUMBER) === -1) return NONE;
  const found: Secret[] = [];
  for (const { 0: number, 3: socialSecurity, index: start } of text.matchAll(NUMBER)) {
    if (socialSecurity || passesLuhn(number))
      found.push({ kind: 'personal-number', start, end: start + number.length - KEPT_DIGITS });
  }
  return found;
}

/** The sum of the digits of twice a digit. */
const doubled = (digit: number) => (digit > 4 ? 2 * digit - 9 : 2 * digit);

function passesLuhn(number: string): boolean {
  const digits = Array.from(number.replace(/\D/g, ''), Number).reverse();
  const sum = digits.reduce((total, digit, at) => total + (at % 2 === 0 ? digit : doubled(digit)), 0);
  return sum % 10 === 0;
}
