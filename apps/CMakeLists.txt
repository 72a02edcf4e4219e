find_package(CLI11 2.1 REQUIRED)

file(GLOB app_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(waypost_app STATIC ${app_sources})
waypost_unite(waypost_app apps)
target_link_libraries(waypost_app PUBLIC waypost_instances)

# Only these files include CLI11. Nothing in them is hot, and -O1 halves their build time.
# As one unit they take a fifth of it.
file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp)
add_executable(waypost main.cpp ${command_sources})
target_link_libraries(waypost PRIVATE waypost_app CLI11::CLI11)
target_compile_options(waypost PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(waypost PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(waypost PRIVATE WAYPOST_VERSION="${PROJECT_VERSION}")

# The server needs only headers: Boost.Beast.
option(WAYPOST_SERVER "Build the HTTP server when Boost is found" ON)
if(WAYPOST_SERVER)
  find_package(Boost 1.74 CONFIG)
endif()
if(WAYPOST_SERVER AND Boost_FOUND)
  file(GLOB server_sources CONFIGURE_DEPENDS server/*.cpp)
  add_library(waypost_server STATIC ${server_sources})
  waypost_unite(waypost_server apps)
  target_link_libraries(waypost_server PUBLIC waypost_app PRIVATE Boost::headers)
  target_compile_options(waypost_server PRIVATE $<$<CONFIG:Release>:-O1>)
  target_compile_definitions(waypost_server INTERFACE WAYPOST_WITH_SERVER=1)
  target_link_libraries(waypost PRIVATE waypost_server)
endif()
