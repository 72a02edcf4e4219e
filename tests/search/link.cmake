target_link_libraries(${target} PRIVATE waypost_instances)
# The sanitizers do not follow the fibers of the emulated warp, and GCC does not know CUDA's pragmas.
if(WAYPOST_SANITIZE)
  set_source_files_properties(search/warp_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
set_source_files_properties(search/warp_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-unknown-pragmas)
