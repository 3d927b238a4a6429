export { governedTool } from '../loader/governed-tool.ts';
export { install } from '../loader/install.ts';
export type { Call, Conversation, Kind, ToolDefinition } from './call.ts';
export { type CreateGateOptions, createGate } from './gate/index.ts';
export type { DecideOptions, Gate, ServerIdentity } from './gate/types.ts';
export { evaluate, loadPolicy, type Policy } from './policy/index.ts';
export { screenText, screenTool } from './screen/index.ts';
export { type Decision, type Finding, GovernorDenied, type ReasonCode, type Tier, type Verdict } from './verdict.ts';
