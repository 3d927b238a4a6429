// Parts of import-in-the-middle that come without types.
declare module 'import-in-the-middle/supports-sync-hooks.mjs' {
  export function supportsSyncHooks(): boolean;
}

declare module 'import-in-the-middle/lib/register.js' {
  export const ModuleBinder: unknown;
  export const register: unknown;
}
