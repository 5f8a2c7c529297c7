# Lists each library's API, from the KM_API declarations in the public headers.

# Writes generated/NAME.symbols for objcopy, and generated/NAME.def for a DLL.
function(kinemesh_list_api name)
  set(symbols "")
  foreach(header ${ARGN})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nKM_API [^(;]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n](km_[a-z0-9_]+)$" "\\1\n")
    string(APPEND symbols ${declarations})
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.symbols CONTENT "${symbols}")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.def CONTENT "EXPORTS\n${symbols}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

file(GLOB core_headers CONFIGURE_DEPENDS include/kinemesh/*.h)
set(io_headers ${PROJECT_SOURCE_DIR}/include/kinemesh/io.h ${PROJECT_SOURCE_DIR}/include/kinemesh/paint.h)
list(REMOVE_ITEM core_headers ${io_headers})
kinemesh_list_api(kinemesh ${core_headers})
kinemesh_list_api(kinemesh-io ${io_headers})
