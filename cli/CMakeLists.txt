# What both programs share: the options layer, the common flags, and how failures are reported.
pragmatte_sources(shared_sources shared)
add_library(command_line STATIC ${shared_sources})
target_link_libraries(command_line PUBLIC pragmatte_library)
find_package(CLI11 REQUIRED)
target_link_libraries(command_line PRIVATE CLI11::CLI11)
# Arguments are parsed once, and optimising CLI11's templates would triple the time to compile them.
set_source_files_properties(shared/options.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Each file under commands/ registers its own command.
pragmatte_sources(command_sources commands)
add_executable(pragmatte main.cpp ${command_sources})
target_link_libraries(pragmatte PRIVATE command_line)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS PRAGMATTE_VERSION="${PROJECT_VERSION}")
