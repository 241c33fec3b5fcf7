// A reading process loads the sources through this. tsx would take longer than most jobs do.
const { compileFile } = require('./compile');

require.extensions['.ts'] = (module, path) => module._compile(compileFile(path).code, path);
