# `cmake --install`. The library finds share/pragmatte from its own place, so an installation can be moved.
include(CMakePackageConfigHelpers)

set_target_properties(pragmatte_library PROPERTIES EXPORT_NAME pragmatte)
target_compile_features(pragmatte_library INTERFACE cxx_std_20)
install(TARGETS pragmatte_library EXPORT pragmatte LIBRARY DESTINATION lib COMPONENT runtime INCLUDES DESTINATION include)
foreach(folder IN LISTS PRAGMATTE_RESOURCES)
    install(DIRECTORY ${folder}/ DESTINATION share/pragmatte/${folder} COMPONENT runtime PATTERN .clang-format EXCLUDE)
endforeach()

foreach(program IN ITEMS pragmatte pragmatte-editor)
    if(TARGET ${program})
        set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
        install(TARGETS ${program} RUNTIME DESTINATION bin COMPONENT programs)
    endif()
endforeach()

# For `find_package(Pragmatte)`, which gives the target Pragmatte::pragmatte.
install(DIRECTORY api/include/ DESTINATION include COMPONENT development)
install(EXPORT pragmatte FILE PragmatteConfig.cmake NAMESPACE Pragmatte:: DESTINATION lib/cmake/Pragmatte
        COMPONENT development)
write_basic_package_version_file(PragmatteConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/PragmatteConfigVersion.cmake DESTINATION lib/cmake/Pragmatte COMPONENT development)
