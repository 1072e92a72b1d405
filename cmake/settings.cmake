# Compiler settings and output folders, shared by every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Pixel loops are compiled at run time with their own flags, so the host gains nothing from -O3.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Host arithmetic feeds kernel arguments, so it must not depend on whether the machine has fused multiply-add.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# g++ 12 finds both wrongly inside its own variant, optional and string.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>")
if(PRAGMATTE_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
add_link_options(LINKER:--as-needed)

# Sets `result` to the C++ files under the given folders, so that adding a file edits no list.
function(pragmatte_sources result)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Precompiles for a target what nearly all of the project includes, and the given headers. Parsing them, and
# instantiating their templates, is otherwise half of the build. clang-tidy runs without, so each file must still
# include what it uses.
function(pragmatte_precompile target)
    set(headers algorithm array atomic charconv chrono cmath condition_variable deque filesystem functional future map
                memory mutex numbers numeric optional set span sstream string thread unordered_map variant vector
                fmt/format.h host/core/base/error.h host/graph/library.h host/graph/parameters.h host/graph/project.h
                ${ARGN})
    list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()
