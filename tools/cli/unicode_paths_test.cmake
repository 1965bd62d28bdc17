# Gives the command files whose names fit no single code page of Windows, and which it must read,
# write and replace. CTest runs this with SKERRY, and perhaps EMULATOR, defined.

set(folder "${CMAKE_CURRENT_BINARY_DIR}/Größe 物理 🙂")
file(REMOVE_RECURSE "${folder}")
file(WRITE "${folder}/клин.obj" "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nv 0 0 1\r\n")
file(WRITE "${folder}/сцена.json" [[{"version": 1, "steps": 60, "bodies": [
  {"name": "floor", "type": "static", "shape": {"type": "box", "half_extents": [9, 0.5, 9]}},
  {"name": "клин", "shape": {"type": "hull", "file": "клин.obj"}, "position": [0, 1, 0],
   "rotation": [0.1, 0.2, 0.3, 1]}]}]])

# skerry(STATUS ARGUMENT...): sets `output`.
function(skerry status)
  execute_process(COMMAND ${EMULATOR} ${SKERRY} ${ARGN} WORKING_DIRECTORY "${folder}"
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output ENCODING UTF8)
  if(NOT result EQUAL status)
    message(FATAL_ERROR "skerry ${ARGN} gave ${result}, not ${status}: ${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_in text wanted)
  string(FIND "${text}" "${wanted}" place)
  if(place LESS 0)
    string(SUBSTRING "${text}" 0 400 start)
    message(FATAL_ERROR "\"${wanted}\" is not in: ${start}")
  endif()
endfunction()

skerry(0 run "../Größe 物理 🙂/сцена.json" --save 全部.run --trace ίχνος.jsonl)
file(READ "${folder}/ίχνος.jsonl" trace)
expect_in("${trace}" "\"клин\"")

skerry(0 run сцена.json --steps 25 --save 半分.run)
skerry(1 diff 全部.run 半分.run)
skerry(0 run 半分.run --steps 35 --threads 2 --save 半分.run)
skerry(0 diff 全部.run 半分.run)

skerry(0 view сцена.json)
file(READ "${folder}/сцена.html" page)
expect_in("${page}" "three.js")

skerry(2 run 無い.json)
expect_in("${output}" "無い.json")
skerry(2 run сцена.json --trace ./сцена.json)

file(GLOB left RELATIVE "${folder}" "${folder}/*")
if(NOT left STREQUAL "ίχνος.jsonl;клин.obj;сцена.html;сцена.json;全部.run;半分.run")
  message(FATAL_ERROR "The folder holds ${left}")
endif()
