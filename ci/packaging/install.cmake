# What `cmake --install` copies, and the packages that `cpack` makes of it.
include(GNUInstallDirs)
set(packaging ${CMAKE_CURRENT_LIST_DIR})

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The tarball keeps its libraries here. Linking with the final path at once spares the built program
  # CMake's padding of empty entries, each of which would mean the working folder.
  set_target_properties(riglint PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/riglint"
                                           INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endif()

install(TARGETS riglint)
install(DIRECTORY schemas sample_rigs DESTINATION ${CMAKE_INSTALL_DATADIR}/riglint PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ci/templates DESTINATION ${CMAKE_INSTALL_DATADIR}/riglint)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The program prints its own man page and completions, so a build that cannot run it has none.
function(riglint_install_manual kind name folder)
  set(output ${PROJECT_BINARY_DIR}/manual/${name})
  add_custom_command(OUTPUT ${output} COMMAND riglint dump-manual ${kind} > ${output} DEPENDS riglint VERBATIM)
  add_custom_target(riglint_${kind} ALL DEPENDS ${output})
  install(FILES ${output} DESTINATION ${folder})
endfunction()

if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  riglint_install_manual(man riglint.1 ${CMAKE_INSTALL_MANDIR}/man1)
  riglint_install_manual(bash riglint ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  riglint_install_manual(zsh _riglint ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  riglint_install_manual(fish riglint.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version)
  set(CPACK_GENERATOR TGZ DEB)
else()
  set(CPACK_GENERATOR TGZ)
endif()
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VENDOR "The riglint authors")
set(CPACK_PACKAGE_CONTACT "The riglint authors")
set(CPACK_PACKAGE_DESCRIPTION "riglint plays the clips of glTF, FBX, Spine, Godot and Unity files, and finds shear,
area drift and wrong pivots. It names the cause of each fault, and repairs it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${packaging}/finish_package.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "blender, git, python3")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build[^/]*|\\.git)(/|$)" /__pycache__/)
include(CPack)
