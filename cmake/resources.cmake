# Files that the programs read at run time, from share/pragmatte beside bin/ and lib/. The build tree links to the
# sources, so an edited operator or kernel needs no rebuild.
file(GLOB_RECURSE kernel_folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} host/*.cu host/*.cuh)
list(TRANSFORM kernel_folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES kernel_folders)
set(PRAGMATTE_RESOURCES ops plugins assets cuda/kernels ${kernel_folders})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pragmatte)
foreach(folder IN ITEMS ops plugins assets cuda host)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/pragmatte/${folder} SYMBOLIC)
endforeach()
