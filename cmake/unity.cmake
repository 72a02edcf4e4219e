# With WAYPOST_UNITY, the files of a target are compiled as a few large units. Most of the time of a
# clean build, and of the linter, goes on the standard headers, which each unit reads only once.
# Names in the anonymous namespaces of one unit must differ.

if(WAYPOST_UNITY)
  # GCC takes an included file for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

# Each further argument is a regular expression. The C++ files whose paths it is the first to match
# make one unit, and the others stay apart.
function(waypost_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WAYPOST_UNITY} UNITY_BUILD_MODE GROUP)
  # Such a build is for testing, and only the solver's speed matters to the tests.
  if(WAYPOST_UNITY AND NOT target STREQUAL waypost_solver)
    target_compile_options(${target} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(path ${source} ABSOLUTE)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${path})
    foreach(pattern ${ARGN})
      if(path MATCHES "^${pattern}/.*cpp$")
        string(MAKE_C_IDENTIFIER ${pattern} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        break()
      endif()
    endforeach()
  endforeach()
endfunction()

# CMake unites no CUDA files. This replaces those in the list `sources` that match with one unit.
function(waypost_unite_cuda sources pattern)
  if(NOT WAYPOST_UNITY)
    return()
  endif()
  set(united ${${sources}})
  list(FILTER united INCLUDE REGEX ${pattern})
  list(FILTER ${sources} EXCLUDE REGEX ${pattern})
  list(TRANSFORM united REPLACE ".+" "#include \"\\0\"")
  list(JOIN united "\n" content)
  file(CONFIGURE OUTPUT united.cu CONTENT "${content}\n")
  set(${sources} ${${sources}} ${CMAKE_CURRENT_BINARY_DIR}/united.cu PARENT_SCOPE)
endfunction()
