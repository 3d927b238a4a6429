const PROGRESS_EVERY_MS = 250;

/** One line on a terminal's stderr that rewrites itself. Short work never shows it. */
export function showProgress(): { update: (text: string) => void; end: () => void } {
  const rewrite = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\u001b[K${text}`);
  let shownAt = performance.now();
  let isShown = false;
  return {
    update(text) {
      if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = performance.now();
      isShown = true;
      rewrite(text);
    },
    end() {
      if (isShown) rewrite('');
    },
  };
}
