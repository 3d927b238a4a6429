import { useCompileCache } from '../compile-cache.ts';
import { homeIn } from '../config.ts';

useCompileCache(homeIn(process.env));
void import('./main.ts');
