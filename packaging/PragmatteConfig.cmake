# `find_package(Pragmatte)` gives the target Pragmatte::pragmatte. The installation may have been moved.
if(NOT TARGET Pragmatte::pragmatte)
    add_library(Pragmatte::pragmatte SHARED IMPORTED)
    get_filename_component(Pragmatte_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    set_target_properties(Pragmatte::pragmatte PROPERTIES
        IMPORTED_LOCATION "${Pragmatte_PREFIX}/lib/libpragmatte.so"
        INTERFACE_INCLUDE_DIRECTORIES "${Pragmatte_PREFIX}/include"
        INTERFACE_COMPILE_FEATURES cxx_std_20)
endif()
