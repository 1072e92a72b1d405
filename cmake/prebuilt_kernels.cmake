# The kernels of the built-in operators, a pack for each target in share/pragmatte/kernels. Everything works without
# them, but a new graph then waits for the compiler, so only a build of single programs leaves them out.
set(PRAGMATTE_KERNEL_TARGETS "" CACHE STRING
    "The targets to build the built-in kernels for, such as cpu,sm_90; by default those of this machine")

set(prebuilt_folder ${PROJECT_BINARY_DIR}/share/pragmatte/kernels)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS ops/*.cu ops/*.cuh host/*.cu host/*.cuh cuda/*.cu cuda/*.cuh)
if(PRAGMATTE_KERNEL_TARGETS)
    set(target_flag --target ${PRAGMATTE_KERNEL_TARGETS})
endif()
# It goes through the user's kernel cache, so after the first time only what has changed is compiled.
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/prebuilt-kernels.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${prebuilt_folder}
    COMMAND pragmatte op prebuild ${target_flag}
    COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/prebuilt-kernels.stamp
    DEPENDS pragmatte pragmatte_host pragmatte_openimageio ${kernel_sources} assets/prebuilt.pmat
    COMMENT "Compiling the built-in operators' kernels" VERBATIM)
add_custom_target(prebuilt_kernels ALL DEPENDS ${PROJECT_BINARY_DIR}/prebuilt-kernels.stamp)
install(DIRECTORY ${prebuilt_folder} DESTINATION share/pragmatte COMPONENT runtime OPTIONAL)
