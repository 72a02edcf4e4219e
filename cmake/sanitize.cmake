# Builds every target with -fsanitize=${WAYPOST_SANITIZE}, and as quickly as that can be done.
# Under a sanitizer -Og compiles faster than -O0, and so do checks that are calls.
add_compile_options(-fsanitize=${WAYPOST_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -Og
                    --param=asan-instrumentation-with-call-threshold=0 -Wno-maybe-uninitialized -Wno-tsan)
add_link_options(-fsanitize=${WAYPOST_SANITIZE})

# Parsing the standard library is most of the work on most files.
function(waypost_precompile)
  set(common <algorithm> <chrono> <cmath> <filesystem> <functional> <future> <map> <memory> <numeric>
             <optional> <span> <sstream> <stop_token> <string> <vector>)
  target_precompile_headers(waypost_solver PRIVATE ${common})
  target_precompile_headers(waypost_instances PRIVATE ${common} <nlohmann/json.hpp>)
  target_precompile_headers(waypost_app PRIVATE ${common})
endfunction()
cmake_language(DEFER CALL waypost_precompile)
