# Both codecs are optional: a build without one refuses the files that need it, by the extension's name.
option(RIGLINT_DRACO "Read Draco-compressed glTF, where the library is installed" ON)
option(RIGLINT_MESHOPT "Read meshopt-compressed glTF, where the library is installed" ON)

if(RIGLINT_DRACO)
  find_package(draco CONFIG QUIET)
endif()
if(TARGET draco::draco)
  target_link_libraries(riglint_core PRIVATE draco::draco)
else()
  message(STATUS "Building without Draco: glTF files that need it will be refused")
endif()

if(RIGLINT_MESHOPT)
  find_package(meshoptimizer CONFIG QUIET)
endif()
if(TARGET meshoptimizer::meshoptimizer)
  target_link_libraries(riglint_core PRIVATE meshoptimizer::meshoptimizer)
else()
  message(STATUS "Building without meshoptimizer: glTF files that need it will be refused")
endif()

set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/draco.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS RIGLINT_DRACO=$<TARGET_EXISTS:draco::draco>)
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/meshopt.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS RIGLINT_MESHOPT=$<TARGET_EXISTS:meshoptimizer::meshoptimizer>)
