export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function hasToJson(value: unknown): value is { toJSON: () => unknown } {
  return isRecord(value) && typeof value.toJSON === 'function';
}

/** JSON does not convert what a `toJSON` gave, and one that was left on a screened copy could undo its cuts. */
export function withoutToJson(json: unknown): unknown {
  if (!hasToJson(json)) return json;
  const { toJSON: _toJSON, ...fields } = json;
  return fields;
}
