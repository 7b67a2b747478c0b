if(RIGLINT_HOST_HEADERS)
  include(${PROJECT_SOURCE_DIR}/ci/packaging/host_headers.cmake)
else()
  find_package(Boost 1.78 CONFIG REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(glm REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(RapidJSON REQUIRED)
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

# These read settings and scenes, plan repairs and word results. Their code is long and poses nothing itself, so a
# release spends less on it.
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS formats/godot/*.cpp formats/unity/*.cpp repair/*.cpp project/*.cpp
     report/*.cpp)
list(REMOVE_ITEM library_sources ${cold_sources})
set(cold_options $<$<CONFIG:Release>:-Og>)

add_library(riglint_common INTERFACE)
target_include_directories(riglint_common INTERFACE .)
target_compile_definitions(riglint_common INTERFACE RIGLINT_VERSION="${PROJECT_VERSION}"
                                                    RIGLINT_SPINE=$<BOOL:${RIGLINT_SPINE}>)
target_link_libraries(riglint_common INTERFACE fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads
                                               ZLIB::ZLIB)

# Ninja starts units in the order of their targets. The long ones come first, so that no core ends up waiting.
add_executable(riglint ${cli_sources})
riglint_join_by_layer(riglint ${cli_sources})
target_compile_options(riglint PRIVATE ${cold_options})
target_link_libraries(riglint PRIVATE riglint_core Boost::headers CLI11::CLI11)

add_library(riglint_cold OBJECT ${cold_sources})
riglint_join_by_layer(riglint_cold ${cold_sources} TOGETHER "formats|repair" "report|project")
target_compile_options(riglint_cold PRIVATE ${cold_options})
target_link_libraries(riglint_cold PRIVATE riglint_common Boost::headers tomlplusplus::tomlplusplus)
# Boost.Process must be the first to include Windows' headers.
set(process_source ${cold_sources})
list(FILTER process_source INCLUDE REGEX "/process\\.cpp$")
set_source_files_properties(${process_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
include(report/html/embed.cmake)

add_library(riglint_core STATIC ${library_sources} $<TARGET_OBJECTS:riglint_cold>)
# Of a template that several units instantiate, the linker keeps the first copy, so the optimised ones go first.
target_sources(riglint PRIVATE $<TARGET_OBJECTS:riglint_core>)
riglint_join_by_layer(riglint_core ${library_sources} TOGETHER "rig|support|math"
                      "checks|measure|lint|compare|playback")
target_link_libraries(riglint_core PUBLIC riglint_common PRIVATE Boost::headers tomlplusplus::tomlplusplus)
# stb's code is in its headers, and its names are not fit to share a unit.
set_source_files_properties(formats/pictures/stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
# RapidJSON's package has no target, and has changed the name of this variable.
target_include_directories(riglint_core SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS} ${RapidJSON_INCLUDE_DIRS})
if(WIN32)
  target_link_libraries(riglint_core PRIVATE ws2_32 normaliz)
else()
  find_package(Iconv REQUIRED)
  # Debian 12's utf8proc has no CMake package.
  find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
  target_include_directories(riglint_core SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
  target_link_libraries(riglint_core PRIVATE Iconv::Iconv ${UTF8PROC_LIBRARY})
endif()
# Debian has no CMake package for these.
find_library(WEBP_LIBRARY NAMES webpdecoder webp REQUIRED) # the first is new in Debian 13, and needs no other
find_library(YAML_LIBRARY yaml REQUIRED)
target_link_libraries(riglint_core PRIVATE ${WEBP_LIBRARY} ${YAML_LIBRARY})
include(formats/gltf/codecs.cmake)
