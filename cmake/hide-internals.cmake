# Rewrites a static library as one object in which only the API is global.
#   cmake -DLIBRARY=FILE -DAPI=SYMBOLS [-DCORE=FILE -DCORE_API=SYMBOLS]
#         -DFORMAT=ELF|PE -DLINKER=... -DOBJCOPY=... -DAR=... -P hide-internals.cmake
#
# CORE is an archive of the core, from which the library takes its own copy of the internals that it
# uses. If the tools cannot do this, the library is left as it is and still works.

get_filename_component(name ${LIBRARY} NAME_WE)
set(work ${LIBRARY}.hiding)

macro(keep_library reason)
  message(NOTICE "${name} keeps its internal symbols global: ${reason}")
  file(REMOVE_RECURSE ${work})
  return()
endmacro()

macro(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed ERROR_VARIABLE errors)
  if(failed)
    keep_library("${errors}")
  endif()
endmacro()

# The symbols of GCC's intermediate code are out of objcopy's reach.
file(STRINGS ${LIBRARY} intermediate_code REGEX "\\.gnu\\.lto_" LIMIT_COUNT 1)
if(intermediate_code)
  keep_library("it is built for link-time optimisation")
endif()

file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})
set(inputs --whole-archive ${LIBRARY} --no-whole-archive)
if(CORE)
  # With the copy's API local, calls to the API are left for the real core.
  run(${OBJCOPY} --localize-symbols=${CORE_API} ${CORE} ${work}/core.a)
  list(APPEND inputs ${work}/core.a)
endif()

# --unique keeps sections apart, so that --gc-sections can still drop each. Groups are dissolved,
# since a linker may swap one for a program's own, which local symbols cannot follow.
if(FORMAT STREQUAL "ELF")
  set(options --unique --force-group-allocation)
endif()
run(${LINKER} -r ${options} ${inputs} -o ${work}/${name}.o)
run(${OBJCOPY} --keep-global-symbols=${API} ${work}/${name}.o)
run(${AR} rcs ${work}/library.a ${work}/${name}.o)
file(RENAME ${work}/library.a ${LIBRARY})
file(REMOVE_RECURSE ${work})
