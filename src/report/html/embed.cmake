# CMake itself assembles the pages, so that no program has to be built and run on the host.
set(html_dir ${CMAKE_CURRENT_LIST_DIR})
file(GLOB html_sources CONFIGURE_DEPENDS ${html_dir}/*.html ${html_dir}/*.css ${html_dir}/*.js)

# Each page is LAYOUT.html with LAYOUT.css, and the script that it starts from.
function(embed_page name layout script)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.cpp)
  add_custom_command(OUTPUT ${output}
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DLAYOUT=${layout} -DSCRIPT=${script} -DOUTPUT=${output}
                             -P ${html_dir}/assemble.cmake
                     DEPENDS ${html_sources} ${html_dir}/assemble.cmake
                     COMMENT "Embedding ${name}" VERBATIM)
  target_sources(riglint_cold PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES UNITY_GROUP report)
endfunction()

embed_page(check_page page main.js)
embed_page(diff_page page diff_main.js)
embed_page(probe_page probe probe_main.js)
