pragmatte_sources(api_tests .)
pragmatte_test(api ${api_tests})
set_source_files_properties(install_test.cpp package_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "PRAGMATTE_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\";PRAGMATTE_CMAKE=\"${CMAKE_COMMAND}\"")
