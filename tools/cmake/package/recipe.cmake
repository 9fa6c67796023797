# Writes what `tagflow build` gives the C++ compiler: once for the build tree, and once to be
# installed. It follows pkg_config.cmake, whose flags for the dependencies it uses.

# Sets <result> to a JSON array of the other arguments.
function(tagflow_json_array result)
  list(TRANSFORM ARGN REPLACE "([\"\\])" "\\\\\\1")
  list(JOIN ARGN "\", \"" items)
  set(${result} "[\"${items}\"]" PARENT_SCOPE)
endfunction()

function(tagflow_write_recipe file include_folders own_libraries)
  separate_arguments(options UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${dependency_compile_flags}")
  separate_arguments(link_options UNIX_COMMAND "${dependency_link_flags}")
  tagflow_json_array(compiler ${CMAKE_CXX_COMPILER})
  tagflow_json_array(options ${options} -std=c++20 -O3 -ffp-contract=off -pthread)
  tagflow_json_array(link_options ${link_options})
  tagflow_json_array(include_folders ${include_folders})
  tagflow_json_array(own_libraries ${own_libraries})
  file(READ recipe.json.in template)
  string(CONFIGURE "${template}" recipe @ONLY)
  file(GENERATE OUTPUT ${file} CONTENT "${recipe}")
endfunction()

foreach(name kernel_language tagflow interpreter graph)
  list(APPEND built_folders $<TARGET_PROPERTY:tagflow_${name},SOURCE_DIR>/include)
  list(APPEND built_libraries $<TARGET_FILE:tagflow_${name}>)
  list(APPEND installed_libraries ../$<TARGET_FILE_NAME:tagflow_${name}>)
endforeach()
tagflow_write_recipe($<TARGET_FILE_DIR:tagflow-command>/tagflow-build.json "${built_folders}"
                     "${built_libraries}")

set(installed_recipe ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/tagflow-build.json)
tagflow_write_recipe(${installed_recipe} ../${includedir_from_libdir} "${installed_libraries}")
install(FILES ${installed_recipe} DESTINATION ${CMAKE_INSTALL_LIBDIR}/tagflow)
