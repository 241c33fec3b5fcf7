// A reading process loads the sources through this. tsx would take longer than most jobs do.
const { setFlagsFromString } = require('node:v8');

const { compileFile } = require('./compile');

require.extensions['.ts'] = (module, path) => module._compile(compileFile(path).code, path);

// The tests' files are small, so optimising the engines' WebAssembly early costs more than it saves.
setFlagsFromString('--wasm-tiering-budget=500000000');
