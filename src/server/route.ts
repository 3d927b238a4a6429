import type { z } from 'zod';
import type { Credential, Role } from '../gate/remote/protocol.ts';

export class HttpError extends Error {
  readonly status: 400 | 401 | 403 | 404 | 409 | 412 | 413 | 503;

  constructor(status: HttpError['status'], message: string) {
    super(message);
    this.status = status;
  }
}

export interface Asked<Input> {
  /** The body of a POST, or the query of a GET. */
  input: Input;
  /** The path's one parameter, if it has one. */
  id: string;
  credential: Credential;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
  /** Tells a client that wants to know that its call waits for a person. */
  onWait: () => void;
}

/** One operation. The same entry routes it, guards it, checks its input and describes it in OpenAPI. */
export interface Route<Input = unknown> {
  name: string;
  method: 'GET' | 'POST';
  /** As OpenAPI writes it: `/v1/approvals/{id}`. */
  path: string;
  role: Role;
  summary: string;
  input: z.ZodType<Input>;
  output: z.ZodType;
  handle(asked: Asked<Input>): Promise<object>;
}

export function route<Input>(entry: Route<Input>): Route {
  return entry;
}
