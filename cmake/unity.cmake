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
