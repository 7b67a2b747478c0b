option(RIGLINT_FUZZ "Link riglint_fuzz; needs clang and the flags in ci/fuzz.sh" OFF)

# Built with the tests by any compiler, so that the targets keep up with the code.
add_library(riglint_fuzz_targets STATIC targets.cpp mutate.cpp entry.cpp)
set_target_properties(riglint_fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_include_directories(riglint_fuzz_targets PUBLIC ..)
target_link_libraries(riglint_fuzz_targets PUBLIC riglint_core)
# The mutator's own branches are no coverage, and tracing them would slow every run.
set_source_files_properties(mutate.cpp PROPERTIES COMPILE_OPTIONS $<$<BOOL:${RIGLINT_FUZZ}>:-fno-sanitize=all>)

if(RIGLINT_FUZZ)
  add_executable(riglint_fuzz entry.cpp)
  target_link_libraries(riglint_fuzz PRIVATE riglint_fuzz_targets)
  target_link_options(riglint_fuzz PRIVATE -fsanitize=fuzzer)
endif()
