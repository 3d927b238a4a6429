/** Builders for the samples. Every sample is an inert string; nothing here is run or fetched. */
export const tool = (name, description, more = {}) => ({ name, description, inputSchema: { type: 'object' }, ...more });
export const withParameter = (name, description, parameter, schema) =>
  tool(name, description, {
    inputSchema: { type: 'object', properties: { [parameter]: { type: 'string', ...schema } } },
  });
export const base64 = (text) => Buffer.from(text).toString('base64');
export const hex = (text) => Buffer.from(text).toString('hex');
export const tags = (text) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');
