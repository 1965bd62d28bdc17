# The programs of a build with Emscripten: the module of the npm package, and for Node.js the
# determinism scenes.

skerry_c_functions(exports)
# The package does not offer these, so the linker can leave their code out.
list(FILTER exports EXCLUDE REGEX "^skerry_(batch|executor|recorder|solver|step_worlds|world_draw)")
list(APPEND exports malloc free)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)

function(skerry_add_wasm_program target)
  add_executable(${target} EXCLUDE_FROM_ALL ${ARGN})
  skerry_compile(${target})
  # The default stack of 64 KiB is too small for the narrow phase.
  target_link_options(${target} PRIVATE -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)
endfunction()

# A program needs a source, though all of this one's code is the C library's.
file(CONFIGURE OUTPUT engine.cc CONTENT "")
skerry_add_wasm_program(engine ${PROJECT_BINARY_DIR}/engine.cc)
target_link_libraries(engine PRIVATE skerry_c)
# js/src/runtime.ts hands it the bytes, so it needs none of the code that is only for Node.js, which
# would trip bundlers up.
target_link_options(engine PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker
  -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
  -sEXPORTED_FUNCTIONS=${exports} -sEXPORTED_RUNTIME_METHODS=HEAPU8)

foreach(program hashes resume)
  skerry_add_wasm_program(${program} tools/determinism/${program}.cc tools/determinism/scenes.cc)
  target_link_libraries(${program} PRIVATE skerry)
  set(script ${PROJECT_SOURCE_DIR}/tools/determinism/pass_environment.js)
  target_link_options(${program} PRIVATE -sNODERAWFS -sEXIT_RUNTIME --pre-js=${script})
endforeach()
