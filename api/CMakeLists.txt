# The installed library, which exports the API and nothing else. SOVERSION changes only when a program that was linked
# to an earlier release would have to be linked again.
pragmatte_sources(sources .)
add_library(pragmatte_api SHARED ${sources})
set_target_properties(pragmatte_api PROPERTIES OUTPUT_NAME pragmatte VERSION ${PROJECT_VERSION} SOVERSION 0
                                               LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(pragmatte_api PUBLIC include)
target_link_libraries(pragmatte_api PRIVATE pragmatte_host pragmatte_modules)
target_link_options(pragmatte_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
