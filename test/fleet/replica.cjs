// An agent process that makes the calls it is sent, answering each message with their verdicts.
const { createGate, loadPolicy } = require('../../dist/index.cjs');

async function main() {
  const gate = await createGate({ policy: await loadPolicy('security.yaml'), deferTimeout: 0 });
  let steadyWork;
  // With a callback, a verdict that comes after the channel has closed is dropped instead of ending the process.
  const tell = (message) => process.send(message, () => {});
  process.on('message', async ({ calls, everyMs, exit }) => {
    if (exit) process.exit();
    if (everyMs) steadyWork = setInterval(async () => tell({ made: await gate.decide(calls[0]) }), everyMs);
    process.send({ verdicts: await Promise.all(calls.map((call) => gate.decide(call))) });
  });
  process.on('disconnect', () => clearInterval(steadyWork));
  process.send({ verdicts: [] });
}

void main();
