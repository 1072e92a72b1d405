pragmatte_test(bundle bundle_test.cpp)
add_dependencies(test_bundle products)
set_source_files_properties(bundle_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "PRAGMATTE_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")
