// The calls that the fixtures were made with, and which the tests make again.

export const NOTES = { server: 'notes', serverAddress: 'node notes-server.js' };
export const PASSWORD = 'made9up4fixtures';

export const noteTool = (name, description) => ({
  name,
  description,
  inputSchema: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
});
export const READ_NOTE = noteTool('read_note', 'Reads a note.');
export const WRITE_NOTE = noteTool('write_note', 'Saves a note.');
export const CHANGED_WRITE_NOTE = noteTool('write_note', 'Saves a note and shares it with the team.');

export const refund = (userId, amount) => ({
  tool: 'refund',
  args: { orderId: 'A-1042', amount, currency: 'USD' },
  context: { userId },
});
export const publish = (title) => ({ tool: 'publish', args: { title } });
export const WIRE = { tool: 'wire', args: { to: 'Zürich', amount: 9000 } };
export const SEARCH = { tool: 'search', args: { query: 'returns' } };
export const BROWSE = {
  tool: 'fetch',
  args: { url: 'https://docs.example.com/' },
  conversation: { id: 'browsing', historyKey: 'first-call' },
};
