# Builds every target with -fsanitize=${WAYPOST_SANITIZE}, and as quickly as that can be done.
function(waypost_sanitize folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$")
      continue()
    endif()
    # Only the solver's speed matters to the tests.
    target_compile_options(${target} PRIVATE -fsanitize=${WAYPOST_SANITIZE}
      -fno-sanitize-recover=all -g1 $<IF:$<STREQUAL:${target},waypost_solver>,-O1,-O0>)
    target_link_options(${target} PRIVATE -fsanitize=${WAYPOST_SANITIZE})
    # Parsing the standard library is most of the work on most files.
    if(target MATCHES "^waypost_(solver|instances|app)$")
      target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <functional> <map>
        <memory> <numeric> <optional> <span> <sstream> <stop_token> <string> <vector>)
    elseif(target STREQUAL waypost)
      target_precompile_headers(${target} PRIVATE <CLI/CLI.hpp>)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner ${folders})
    waypost_sanitize(${inner})
  endforeach()
endfunction()

waypost_sanitize(${PROJECT_SOURCE_DIR})
