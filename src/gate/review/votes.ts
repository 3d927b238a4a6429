import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { canonicalJson } from '../../audit/digest.ts';
import { keyId } from '../../audit/keys.ts';
import type { Quorum } from '../../policy/decide/assessment.ts';
import type { ApprovalRequest, Vote } from '../../store/approvals.ts';

/** What a vote is about. The gate fills it from its own call, so a request that was edited in the store earns nothing. */
export interface Ballot {
  token: string;
  createdAt: number;
  request: ApprovalRequest;
}

function statementOf({ token, createdAt, request }: Ballot): Buffer {
  const { agentId, principal, server, tool, args, argsDigest } = request;
  const signed = canonicalJson({ token, createdAt, agentId, principal, server, tool, args, argsDigest });
  return Buffer.from(`governor approval v1\n${signed}`);
}

/** Undefined if the key is none of the request's approvers'. */
export function castVote(ballot: Ballot, key: KeyObject): Vote | undefined {
  const [approver] =
    ballot.request.quorums
      .flatMap(({ approvers }) => Object.entries(approvers))
      .find(([, pem]) => keyId(createPublicKey(pem)) === keyId(key)) ?? [];
  if (approver === undefined) return undefined;
  return { approver, signature: sign(null, statementOf(ballot), key).toString('base64url') };
}

/** For each quorum, the approvers whose signatures hold. A key counts once, under however many names it is listed. */
export function tally(ballot: Ballot, votes: readonly Vote[]): { quorum: Quorum; signers: string[] }[] {
  return ballot.request.quorums.map((quorum) => {
    const statement = statementOf(ballot);
    const signers = new Map<string, string>();
    for (const [name, pem] of Object.entries(quorum.approvers)) {
      const key = createPublicKey(pem);
      const hasSigned = votes.some(({ signature }) =>
        verify(null, statement, key, Buffer.from(signature, 'base64url')),
      );
      if (hasSigned && !signers.has(keyId(key))) signers.set(keyId(key), name);
    }
    return { quorum, signers: [...signers.values()] };
  });
}

export function hasQuorum(ballot: Ballot, votes: readonly Vote[]): boolean {
  return tally(ballot, votes).every(({ quorum, signers }) => signers.length >= quorum.needed);
}
