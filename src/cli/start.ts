import { useCompileCache } from '../cache.ts';
import { homeIn } from '../config.ts';

useCompileCache(homeIn(process.env));
void import('./main.ts');
