# For a cross build: the targets that find_package would give, made from the build machine's headers.
# Each library's folder is linked on its own, since the C library beside them is for the wrong system.
set(borrowed_headers ${PROJECT_BINARY_DIR}/host_headers)
file(MAKE_DIRECTORY ${borrowed_headers})

function(riglint_link_headers)
  foreach(name ${ARGN})
    if(NOT EXISTS ${RIGLINT_HOST_HEADERS}/${name})
      message(FATAL_ERROR "${RIGLINT_HOST_HEADERS}/${name} is missing; ci/common.sh lists the packages to install")
    endif()
    file(CREATE_LINK ${RIGLINT_HOST_HEADERS}/${name} ${borrowed_headers}/${name} SYMBOLIC)
  endforeach()
endfunction()

function(riglint_borrow_headers target folder)
  riglint_link_headers(${folder})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${borrowed_headers})
  target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

riglint_borrow_headers(Boost::headers boost)
riglint_borrow_headers(CLI11::CLI11 CLI)
riglint_borrow_headers(fmt::fmt fmt FMT_HEADER_ONLY=1)
riglint_borrow_headers(glm::glm glm)
riglint_borrow_headers(nlohmann_json::nlohmann_json nlohmann)
riglint_borrow_headers(RapidJSON rapidjson)
riglint_borrow_headers(tomlplusplus::tomlplusplus toml++)
# These have no target. The code of the last two comes from windows_libraries.sh.
riglint_link_headers(stb xxhash.h webp yaml.h)
