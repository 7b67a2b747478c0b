# CPack runs this on the staged files, for what differs between kinds of package.
cmake_minimum_required(VERSION 3.20)
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(doc ${prefix}/share/doc/riglint)

# The Debian packages whose code is inside this one, and whose notices must go with it.
file(GLOB boost RELATIVE /usr/share/doc /usr/share/doc/libboost[0-9]*-dev)
set(included ${boost} libcli11-dev libglm-dev nlohmann-json3-dev rapidjson-dev libstb-dev libxxhash-dev)

if(CPACK_GENERATOR STREQUAL "DEB")
  file(RENAME ${doc}/LICENSE ${doc}/copyright)
  file(RENAME ${prefix}/share/zsh/site-functions ${prefix}/share/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${prefix}/share/man/man1/riglint.1 COMMAND_ERROR_IS_FATAL ANY)
elseif(EXISTS ${prefix}/bin/riglint.exe)
  list(APPEND included libfmt-dev libtomlplusplus-dev libwebp-dev libyaml-dev libz-mingw-w64-dev mingw-w64-common)
elseif(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  # Debian has no static fmt, toml++ or meshoptimizer, so the tarball carries the shared libraries.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/riglint RESOLVED_DEPENDENCIES_VAR libraries
       PRE_INCLUDE_REGEXES "^lib(fmt|tomlplusplus|draco|meshoptimizer|utf8proc|webp|webpdecoder|yaml-0)\\." PRE_EXCLUDE_REGEXES ".")
  file(COPY ${libraries} DESTINATION ${prefix}/lib/riglint FOLLOW_SYMLINK_CHAIN)
  foreach(library ${libraries})
    get_filename_component(name ${library} NAME_WE)
    string(REGEX REPLACE "(-0|decoder)$" "" name ${name})
    list(APPEND included ${name}-dev)
  endforeach()
endif()

file(MAKE_DIRECTORY ${doc}/third-party)
foreach(package ${included})
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(WARNING "The notice of ${package} was not found. Add it before you pass this package on.")
    continue()
  endif()
  file(READ /usr/share/doc/${package}/copyright notice)
  file(WRITE ${doc}/third-party/${package}.txt "${notice}")
  # Debian's notices only point at this text.
  if(notice MATCHES "common-licenses/Apache-2.0")
    file(COPY /usr/share/common-licenses/Apache-2.0 DESTINATION ${doc}/third-party)
  endif()
endforeach()
