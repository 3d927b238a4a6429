import { openStore } from '../../src/store/index.ts';
import { project } from '../support/cli.ts';
import { storeContract } from './contract.ts';

storeContract(() => {
  const { home } = project();
  return () => openStore({ home, storeUrl: undefined });
});
