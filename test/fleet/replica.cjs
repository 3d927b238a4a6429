// An agent process that makes the calls it is sent, answering each message with their verdicts.
const { createGate, loadPolicy } = require('../../dist/index.cjs');

async function main() {
  const gate = await createGate({ policy: await loadPolicy('security.yaml'), deferTimeout: 0 });
  let steadyWork;
  process.on('message', async ({ calls, everyMs, exit }) => {
    if (exit) process.exit();
    if (everyMs) steadyWork = setInterval(async () => process.send({ made: await gate.decide(calls[0]) }), everyMs);
    process.send({ verdicts: await Promise.all(calls.map((call) => gate.decide(call))) });
  });
  process.on('disconnect', () => clearInterval(steadyWork));
  process.send({ verdicts: [] });
}

void main();
