find_package(doctest REQUIRED)
find_path(CLIPPER_INCLUDE_DIR polyclipping/clipper.hpp REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
# Debian's jsonschema belongs to the system's Python, which need not be the first on PATH.
find_program(RIGLINT_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
if(NOT RIGLINT_SPINE)
  list(FILTER unit_sources EXCLUDE REGEX "/(formats/spine|simulate/constraints)/[^/]*$")
endif()
add_executable(riglint_tests ${unit_sources})
riglint_join_by_layer(riglint_tests ${unit_sources})
target_include_directories(riglint_tests PRIVATE . SYSTEM PRIVATE ${CLIPPER_INCLUDE_DIR})
target_compile_definitions(riglint_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Optimising test bodies takes far longer than running them.
target_compile_options(riglint_tests PRIVATE -O0)
target_link_libraries(riglint_tests PRIVATE riglint_core riglint_fuzz_targets doctest::doctest ${CLIPPER_LIBRARY})
add_test(NAME unit COMMAND riglint_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# A case that cannot run is marked with doctest::skip, which only doctest's summary tells of.
set_tests_properties(unit PROPERTIES SKIP_REGULAR_EXPRESSION "[|] +0 failed [|] +[1-9][0-9]* skipped")

# Each file here runs the built program as a user would.
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(script ${cli_tests})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND ${RIGLINT_PYTHON} -B run.py ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RIGLINT=${PROJECT_BINARY_DIR}/riglint" SKIP_RETURN_CODE 77)
endforeach()
configure_file(cli/skipped.cmake.in skipped.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/skipped.cmake)

add_subdirectory(benchmarks)
add_subdirectory(fuzz)
