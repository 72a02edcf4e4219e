find_package(Eigen3 3.3 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.10 REQUIRED)

file(GLOB_RECURSE instances_sources CONFIGURE_DEPENDS *.cpp)
add_library(waypost_instances STATIC ${instances_sources})
waypost_unite(waypost_instances instances)
target_link_libraries(waypost_instances PUBLIC waypost_solver nlohmann_json::nlohmann_json)
target_link_libraries(waypost_instances PRIVATE Eigen3::Eigen)
include(picture/page/embed.cmake)

# Only libcurl's headers are needed: the library is loaded when a router is first asked.
find_package(CURL 7.66)
set_source_files_properties(roads/http.cpp PROPERTIES
  COMPILE_DEFINITIONS WAYPOST_WITH_CURL=$<BOOL:${CURL_FOUND}>
  INCLUDE_DIRECTORIES "${CURL_INCLUDE_DIRS}")
target_link_libraries(waypost_instances PRIVATE ${CMAKE_DL_LIBS})
