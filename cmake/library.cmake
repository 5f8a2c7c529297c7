# Each library is compiled once, for a static one and a shared one that exports only its API.

function(kinemesh_library name static_alias shared_alias)
  add_library(${name}-objects OBJECT ${ARGN})
  target_include_directories(${name}-objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name}-objects PRIVATE -ffunction-sections
    $<$<COMPILE_LANGUAGE:C>:-Wconversion> $<$<COMPILE_LANG_AND_ID:C,Clang,AppleClang>:-Wno-enum-conversion>
    $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  if(MINGW) # Its isfinite and isnan narrow a double in a branch that is never taken.
    target_compile_options(${name}-objects PRIVATE -Wno-float-conversion)
  endif()
  set_target_properties(${name}-objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

  add_library(${name} STATIC $<TARGET_OBJECTS:${name}-objects>)
  set(targets ${name})
  set(aliases ${static_alias})
  if(KINEMESH_SHARED)
    target_compile_definitions(${name}-objects PRIVATE KM_EXPORTING)
    add_library(${name}-shared SHARED $<TARGET_OBJECTS:${name}-objects>)
    set_target_properties(${name}-shared PROPERTIES
      OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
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

# Once it is installed, a dependency goes by its plain name, so that users need find nothing else.
function(kinemesh_link name dependency plain_name)
  target_link_libraries(${name}-objects PRIVATE ${dependency})
  target_link_libraries(${name} INTERFACE $<BUILD_INTERFACE:${dependency}> $<INSTALL_INTERFACE:${plain_name}>)
  if(KINEMESH_SHARED)
    target_link_libraries(${name}-shared PRIVATE ${dependency})
  endif()
  set_property(TARGET ${name} APPEND_STRING PROPERTY private_flags " -l${plain_name}")
endfunction()
