# simdjson only makes JSON quicker to read: a build without it gives the same results.
option(RIGLINT_SIMDJSON "Read JSON with simdjson, where version 3 or later is installed" ON)

if(RIGLINT_SIMDJSON)
  find_package(simdjson CONFIG QUIET)
endif()
if(TARGET simdjson::simdjson AND simdjson_VERSION VERSION_GREATER_EQUAL 3)
  target_link_libraries(riglint_core PRIVATE simdjson::simdjson)
  set(has_simdjson 1)
else()
  message(STATUS "Building without simdjson: large JSON will be slower to read")
  set(has_simdjson 0)
endif()

set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/json_parse_strict.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS RIGLINT_SIMDJSON=${has_simdjson})
