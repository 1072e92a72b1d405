# OpenImageIO, as the target OpenImageIO::OpenImageIO: the libraries from its makers' wheel and the headers from their
# source package. Debian's build needs 260 other libraries; the wheel's holds what it needs, and exports none of it.
block(PROPAGATE OpenImageIO_LIBRARIES OpenImageIO_LICENSES OpenImageIO_SOURCES)
    # As its version header names them.
    set(PROJECT_VERSION_MAJOR 3)
    set(PROJECT_VERSION_MINOR 1)
    set(PROJECT_VERSION_PATCH 20)
    set(PROJECT_VERSION_TWEAK 0)
    set(PROJ_NAMESPACE OpenImageIO)
    set(PROJ_VERSION_NAMESPACE v${PROJECT_VERSION_MAJOR}_${PROJECT_VERSION_MINOR})
    set(Imath_VERSION_MAJOR 3)
    set(Imath_VERSION_MINOR 1)
    set(soversion ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH})
    set(version ${soversion}.${PROJECT_VERSION_TWEAK})

    pragmatte_pypi_package(wheel NAME openimageio VERSION ${version} PATTERNS */lib/* */bin/oiiotool
                           SHA256 bc7a3c9d867584380f9ef81a37d867015ed262a641d638997104e9b7500958b5)
    set(top openimageio-${version})
    pragmatte_pypi_package(source NAME openimageio VERSION ${version} SOURCE
                           PATTERNS ${top}/src/include ${top}/src/*.imageio ${top}/LICENSE.md ${top}/THIRD-PARTY.md
                           SHA256 2617e2badb54ce08a808b4561d4b8a0317431d57529b1265102feb7a98f516f5)
    set(OpenImageIO_SOURCES ${source}/${top}/src)
    set(OpenImageIO_LICENSES ${source}/${top}/LICENSE.md ${source}/${top}/THIRD-PARTY.md)

    set(headers ${OpenImageIO_SOURCES}/include/OpenImageIO)
    configure_file(${headers}/oiioversion.h.in ${headers}/oiioversion.h @ONLY)
    foreach(header IN ITEMS format.h ostream.h printf.h std.h)
        file(CONFIGURE OUTPUT ${headers}/detail/fmt/${header} CONTENT "#include <fmt/${header}>\n")
    endforeach()

    # Beside the host library, as in an installation.
    set(OpenImageIO_LIBRARIES "")
    foreach(name IN ITEMS OpenImageIO OpenImageIO_Util)
        set(soname lib${name}.so.${soversion})
        set(library ${PROJECT_BINARY_DIR}/lib/pragmatte/${soname})
        configure_file(${wheel}/OpenImageIO/lib/${soname} ${library} COPYONLY)
        add_library(OpenImageIO::${name} SHARED IMPORTED)
        set_target_properties(OpenImageIO::${name} PROPERTIES IMPORTED_LOCATION ${library} IMPORTED_SONAME ${soname})
        list(APPEND OpenImageIO_LIBRARIES ${library})
    endforeach()
    target_include_directories(OpenImageIO::OpenImageIO INTERFACE ${OpenImageIO_SOURCES}/include)
    target_link_libraries(OpenImageIO::OpenImageIO INTERFACE OpenImageIO::OpenImageIO_Util fmt::fmt PkgConfig::Imath)
endblock()

# Builds one of OpenImageIO's own readers that its wheel leaves out, as a plug-in in lib/pragmatte.
function(pragmatte_openimageio_reader format)
    set(target ${format}.imageio)
    add_library(${target} MODULE ${OpenImageIO_SOURCES}/${target}/${format}input.cpp)
    set_target_properties(${target} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pragmatte
                                               INSTALL_RPATH $ORIGIN CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
    # The library behind it does the work, and the code is not ours to mend.
    target_compile_options(${target} PRIVATE -O0 -w -fno-sanitize=all)
    target_link_libraries(${target} PRIVATE OpenImageIO::OpenImageIO ${ARGN})
    add_dependencies(pragmatte_openimageio ${target})
    install(TARGETS ${target} LIBRARY DESTINATION lib/pragmatte COMPONENT runtime)
endfunction()
