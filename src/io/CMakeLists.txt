find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
endif()
kinemesh_library(kinemesh-io io io-shared ${sources})
target_link_libraries(kinemesh-io INTERFACE kinemesh)
kinemesh_use_source_hash(kinemesh-io core_check.c)

# The core offers only its API, so this library links its own copy of the internals that it uses.
# The tag counter and the build identifier are left out: they must be the core's own.
add_library(kinemesh-internals STATIC
  "$<FILTER:$<TARGET_OBJECTS:kinemesh-objects>,EXCLUDE,/base/(handle|build_id)\\.c>")
set_target_properties(kinemesh-internals PROPERTIES LINKER_LANGUAGE C)
set(core_api ${PROJECT_BINARY_DIR}/generated/kinemesh.symbols)
add_dependencies(kinemesh-io kinemesh-internals)
kinemesh_hide_internals(kinemesh-io -DCORE=$<TARGET_FILE:kinemesh-internals> -DCORE_API=${core_api})
if(KINEMESH_SHARED)
  if(MINGW) # The copy's API would clash with the import library's.
    add_custom_command(TARGET kinemesh-internals POST_BUILD VERBATIM
      COMMAND ${CMAKE_OBJCOPY} --localize-symbols=${core_api} $<TARGET_FILE:kinemesh-internals>)
    target_link_libraries(kinemesh-internals PRIVATE kinemesh-shared)
  elseif(UNIX)
    target_link_libraries(kinemesh-internals PRIVATE Threads::Threads m)
  endif()
  target_link_libraries(kinemesh-io-shared PUBLIC kinemesh-shared PRIVATE kinemesh-internals)
  if(UNIX AND NOT APPLE)
    # A core too old to have km_build_id then fails at load, and not in the middle of a call.
    target_link_options(kinemesh-io-shared PRIVATE LINKER:-z,now)
  endif()
endif()
kinemesh_link(kinemesh-io PkgConfig::jansson jansson)

# Without one of these, a file that needs it is refused with the package's name.
find_package(meshoptimizer CONFIG QUIET)
if(meshoptimizer_FOUND)
  target_compile_definitions(kinemesh-io-objects PRIVATE KM_HAVE_MESHOPT)
  kinemesh_link(kinemesh-io meshoptimizer::meshoptimizer meshoptimizer)
endif()
pkg_check_modules(draco QUIET IMPORTED_TARGET GLOBAL draco)
if(draco_FOUND)
  target_sources(kinemesh-io-objects PRIVATE gltf/draco_shim.cpp)
  target_compile_definitions(kinemesh-io-objects PRIVATE KM_HAVE_DRACO)
  list(GET CMAKE_CXX_IMPLICIT_LINK_LIBRARIES 0 cxx_library)
  kinemesh_link(kinemesh-io PkgConfig::draco draco)
  kinemesh_link(kinemesh-io ${cxx_library} ${cxx_library})
endif()
