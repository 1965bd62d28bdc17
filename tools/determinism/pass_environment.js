// Emscripten puts this before a program, whose `getenv` would otherwise not see Node's environment.
Module.preRun = () => Object.assign(ENV, process.env);
