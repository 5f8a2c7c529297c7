# Each library is compiled once, for a static one and a shared one that exports only its API.

function(kinemesh_library name static_alias shared_alias)
  add_library(${name}-objects OBJECT ${ARGN})
  target_include_directories(${name}-objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name}-objects PRIVATE ${library_options})
  set_target_properties(${name}-objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

  add_library(${name} STATIC $<TARGET_OBJECTS:${name}-objects>)
  set_property(TARGET ${name} PROPERTY private_flags "")
  set(targets ${name})
  set(aliases ${static_alias})
  if(KINEMESH_SHARED)
    add_library(${name}-shared SHARED $<TARGET_OBJECTS:${name}-objects>)
    set_target_properties(${name}-shared PROPERTIES
      OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    if(WIN32)
      # Objects marked for export would make a program that links them statically export the API too.
      target_sources(${name}-shared PRIVATE ${PROJECT_BINARY_DIR}/generated/${name}.def)
    else()
      target_compile_definitions(${name}-objects PRIVATE KM_EXPORTING)
    endif()
    if(MSVC) # The import library would have the static one's name.
      set_target_properties(${name}-shared PROPERTIES ARCHIVE_OUTPUT_NAME ${name}-shared)
    endif()
    if(UNIX AND NOT APPLE)
      target_link_options(${name}-shared PRIVATE
        LINKER:--gc-sections,--exclude-libs,ALL,--version-script,${PROJECT_SOURCE_DIR}/cmake/exports.map)
      set_target_properties(${name}-shared PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()
    list(APPEND targets ${name}-shared)
    list(APPEND aliases ${shared_alias})
  endif()
  foreach(target alias IN ZIP_LISTS targets aliases)
    add_library(kinemesh::${alias} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_property(GLOBAL APPEND PROPERTY kinemesh_libraries ${target})
  endforeach()
endfunction()

# Leaves only the API global in a static library. Further arguments go to hide-internals.cmake.
function(kinemesh_hide_internals name)
  if(KINEMESH_HIDE_INTERNALS AND CMAKE_OBJCOPY AND (MINGW OR CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF"))
    add_custom_command(TARGET ${name} POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:${name}> -DAPI=${PROJECT_BINARY_DIR}/generated/${name}.symbols
              -DFORMAT=$<IF:$<BOOL:${MINGW}>,PE,ELF> -DLINKER=${CMAKE_LINKER} -DOBJCOPY=${CMAKE_OBJCOPY}
              -DAR=${CMAKE_AR} ${ARGN} -P ${PROJECT_SOURCE_DIR}/cmake/hide-internals.cmake)
  endif()
endfunction()

# Once it is installed, a dependency goes by its plain name, so that users need find nothing else.
function(kinemesh_link name dependency plain_name)
  target_link_libraries(${name}-objects PRIVATE ${dependency})
  target_link_libraries(${name} INTERFACE $<BUILD_INTERFACE:${dependency}> $<INSTALL_INTERFACE:${plain_name}>)
  if(KINEMESH_SHARED)
    target_link_libraries(${name}-shared PRIVATE ${dependency})
  endif()
  set_property(TARGET ${name} APPEND_STRING PROPERTY private_flags " -l${plain_name}")
endfunction()
