# With WAYPOST_UNITY, each folder of a library is compiled as one file. That parses the
# standard headers a quarter as often, which is most of the time of a clean build and of the linter.
function(waypost_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WAYPOST_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(path ${source} ABSOLUTE)
    get_filename_component(folder ${path} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
