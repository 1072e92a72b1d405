# The GPU's codec kernels are compiled into this program, so that the sanitizers instrument them.
find_package(ZLIB REQUIRED)
add_library(codec_kernels OBJECT fibre_kernels.cpp)
target_include_directories(codec_kernels PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(codec_kernels PRIVATE -O1 -fno-strict-aliasing -w)
# The kernels declare the fibres' services for themselves, and the thread sanitizer cannot follow fibres.
target_compile_options(codec_kernels PRIVATE -fno-sanitize=thread $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(codec_kernels PRIVATE -mf16c)
endif()

pragmatte_sources(sources .)
list(FILTER sources EXCLUDE REGEX fibre_kernels)
pragmatte_test(codecs ${sources})
target_link_libraries(test_codecs PRIVATE codec_kernels ZLIB::ZLIB)
