# Files that the programs read at run time, from share/pragmatte beside bin/ and lib/. The build tree links to the
# sources, so an edited operator or kernel needs no rebuild.
set(PRAGMATTE_RESOURCES ops plugins assets host/kernels host/cpu/kernels cuda/kernels)

foreach(folder IN LISTS PRAGMATTE_RESOURCES)
    set(link ${PROJECT_BINARY_DIR}/share/pragmatte/${folder})
    cmake_path(GET link PARENT_PATH parent)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${link} SYMBOLIC)
endforeach()
