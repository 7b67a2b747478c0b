cmake_minimum_required(VERSION 3.20)
project(riglint VERSION 0.3.0 DESCRIPTION "A linter for animation rigs" LANGUAGES CXX)

option(RIGLINT_TESTS "Build the tests" OFF)
option(RIGLINT_WERROR "Treat compiler warnings as errors" OFF)
option(RIGLINT_SPINE "Build the Spine reader and its constraints" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The hot loops are vectorised by hand, so -O3 would only slow the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# No fused multiply-add: equal input must give equal bytes on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno $<$<BOOL:${RIGLINT_WERROR}>:-Werror>)
# GCC spends a twentieth of a large unit's time collecting its garbage, unless it may first use more memory.
add_compile_options($<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:--param=ggc-min-heapsize=524288>)

# With CMAKE_UNITY_BUILD, each top folder of a target compiles as one unit, and so do those of each argument after
# TOGETHER. A unit's templates are instantiated and optimised once, which is most of what a clean build does.
function(riglint_join_by_layer target)
  cmake_parse_arguments(PARSE_ARGV 1 join "" "" TOGETHER)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${join_UNPARSED_ARGUMENTS})
    file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    string(REGEX MATCH "^[^/]+" layer ${relative})
    foreach(layers ${join_TOGETHER})
      if(layer MATCHES "^(${layers})$")
        string(REGEX MATCH "^[^|]+" layer ${layers})
      endif()
    endforeach()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${layer})
  endforeach()
endfunction()

add_subdirectory(src)
add_subdirectory(integrations/blender)
include(ci/packaging/install.cmake)
if(RIGLINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
