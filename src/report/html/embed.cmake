# CMake itself assembles the page, so that no program has to be built and run on the host.
set(html_dir ${CMAKE_CURRENT_LIST_DIR})
set(html_page ${CMAKE_CURRENT_BINARY_DIR}/generated/html_page.cpp)
file(GLOB html_sources CONFIGURE_DEPENDS ${html_dir}/*.html ${html_dir}/*.css ${html_dir}/*.js)
add_custom_command(OUTPUT ${html_page}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${html_page} -P ${html_dir}/assemble.cmake
                   DEPENDS ${html_sources} ${html_dir}/assemble.cmake
                   COMMENT "Embedding the HTML report's page" VERBATIM)
target_sources(riglint_core PRIVATE ${html_page})
