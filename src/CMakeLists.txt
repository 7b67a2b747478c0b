if(RIGLINT_HOST_HEADERS)
  include(${PROJECT_SOURCE_DIR}/ci/packaging/host_headers.cmake)
else()
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(glm REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(tomlplusplus REQUIRED)
endif()
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# Globbed, so that a new check or format needs no edit here.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM library_sources ${cli_sources})
if(NOT RIGLINT_SPINE)
  list(FILTER library_sources EXCLUDE REGEX "/(formats/spine|simulate/constraints)/[^/]*$")
endif()

add_library(riglint_core STATIC ${library_sources})
riglint_join_by_folder(riglint_core ${library_sources})
target_include_directories(riglint_core PUBLIC .)
target_compile_definitions(riglint_core PUBLIC RIGLINT_VERSION="${PROJECT_VERSION}"
                                               RIGLINT_SPINE=$<BOOL:${RIGLINT_SPINE}>)
target_link_libraries(riglint_core PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads
                                          ZLIB::ZLIB PRIVATE tomlplusplus::tomlplusplus)
include(support/simdjson.cmake)
include(report/html/embed.cmake)
include(formats/gltf/codecs.cmake)

add_executable(riglint ${cli_sources})
riglint_join_by_folder(riglint ${cli_sources})
target_link_libraries(riglint PRIVATE riglint_core CLI11::CLI11)
