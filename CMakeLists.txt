cmake_minimum_required(VERSION 3.25)
project(Pragmatte VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A node-graph compositor that compiles the graph")

option(PRAGMATTE_TESTS "Build the tests and benchmarks" ON)
option(PRAGMATTE_EDITOR "Build the editor" ON)
option(PRAGMATTE_CUDA "Build the CUDA back end, if the toolkit is found" ON)
option(PRAGMATTE_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/resources.cmake)

# One shared library holds the parser, the host and the back ends. Nodes register themselves when it loads, which a
# static archive would drop.
pragmatte_sources(library_sources pragma_parser host api)
add_library(pragmatte_library SHARED ${library_sources})
set_target_properties(pragmatte_library PROPERTIES OUTPUT_NAME pragmatte)
target_include_directories(pragmatte_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(pragmatte_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_link_libraries(pragmatte_library
    PUBLIC $<BUILD_INTERFACE:fmt::fmt> $<BUILD_INTERFACE:Threads::Threads>
    PRIVATE nlohmann_json::nlohmann_json TBB::tbb PkgConfig::xxhash PkgConfig::libdeflate PkgConfig::OpenImageIO
            PkgConfig::OpenEXR PkgConfig::OpenColorIO PkgConfig::freetype PkgConfig::harfbuzz
            Boost::context ${CMAKE_DL_LIBS})
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    set_property(SOURCE host/base/parallel.cpp PROPERTY COMPILE_DEFINITIONS PRAGMATTE_THREAD_SANITIZER)
    # A fibre never returns from its first function, which would overflow the sanitizer's record of calls.
    set_property(SOURCE host/cpu/fibres.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()

add_subdirectory(cuda)
add_subdirectory(cli)
if(PRAGMATTE_EDITOR)
    add_subdirectory(ui)
endif()
include(cmake/install.cmake)
include(cmake/package.cmake)
if(PRAGMATTE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
