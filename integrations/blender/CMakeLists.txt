# The Blender add-on as a zip for Preferences > Add-ons > Install, and the command that runs it headless.

file(GLOB_RECURSE addon_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} riglint_blender/*.py
     riglint_blender/*.toml)
set(addon_zip ${PROJECT_BINARY_DIR}/riglint_blender.zip)
add_custom_command(
  OUTPUT ${addon_zip}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${addon_zip} --format=zip -- ${addon_files}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${addon_files}
  COMMENT "Packing the Blender add-on"
  VERBATIM)
add_custom_target(riglint_blender ALL DEPENDS ${addon_zip})
configure_file(riglint-blend ${PROJECT_BINARY_DIR}/riglint-blend COPYONLY)

# A fixed place, because riglint-blend looks for the zip at ../share/riglint.
install(FILES ${addon_zip} DESTINATION share/riglint)
install(PROGRAMS riglint-blend DESTINATION bin)
