// Stands in for the `debug` package in require-in-the-middle, which would otherwise slow every start and, under
// DEBUG=*, fill the agent's stderr.
module.exports = () => () => {};
