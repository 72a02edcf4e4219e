# Builds every target with -fsanitize=${WAYPOST_SANITIZE}, and as quickly as that can be done.
# Under a sanitizer -Og compiles faster than -O0, and so do checks that are calls.
add_compile_options(-fsanitize=${WAYPOST_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -Og
                    --param=asan-instrumentation-with-call-threshold=0 -Wno-maybe-uninitialized -Wno-tsan)
add_link_options(-fsanitize=${WAYPOST_SANITIZE})
