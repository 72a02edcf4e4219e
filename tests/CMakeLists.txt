find_package(GTest REQUIRED)

# One program for each folder. Its .cu files join it when CUDA is built, and its link.cmake, if it
# has one, adds what else it needs to ${target}.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  set(target ${folder}_test)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(WAYPOST_WITH_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS ${folder}/*.cu)
    list(APPEND sources ${cuda_sources})
  endif()
  add_executable(${target} ${sources})
  waypost_unite(${target} "tests/(check|embed|exact|instances|tour)")
  target_link_libraries(${target} PRIVATE waypost_solver GTest::gmock GTest::gtest_main)
  target_compile_options(${target} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/link.cmake OPTIONAL)
  add_test(NAME ${folder} COMMAND ${target} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
# The longest start first.
set_tests_properties(embed exact search PROPERTIES COST 10)

# The built program, run as a user runs it. These need only Python's standard library.
find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  file(GLOB scripts CONFIGURE_DEPENDS apps/*_test.py)
  if(NOT TARGET waypost_server)
    list(FILTER scripts EXCLUDE REGEX "/server_[^/]*$")
  endif()
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE _test "" name ${name})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
    # From Python 3.12 on, unittest exits with 5 when it has skipped everything.
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT WAYPOST=$<TARGET_FILE:waypost> SKIP_RETURN_CODE 5)
  endforeach()
  set_tests_properties(page PROPERTIES COST 20)
endif()
