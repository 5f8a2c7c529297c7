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

# Intermediate code is out of objcopy's reach, and instrumentation shares symbols between objects.
file(STRINGS ${LIBRARY} mark REGEX "\\.gnu\\.lto_|__(a|hwa|m|t)san_|__sanitizer_cov|__llvm_prf" LIMIT_COUNT 1)
if(mark)
  keep_library("it is instrumented, or built for link-time optimisation")
endif()

file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})
set(inputs --whole-archive ${LIBRARY} --no-whole-archive)
if(CORE)
  # With the copy's API local, calls to the API are left for the real core.
  run(${OBJCOPY} --localize-symbols=${CORE_API} ${CORE} ${work}/core.a)
  list(APPEND inputs ${work}/core.a)
endif()

# A linker may swap a COMDAT section, such as a C++ template's, for another of its name. Local symbols
# cannot follow that, so each is made an ordinary section.
if(FORMAT STREQUAL "ELF")
  # --unique keeps sections of one name apart, so that --gc-sections can still drop each.
  set(link_options --force-group-allocation --unique)
else()
  set(copy_options --set-section-flags=.text$*=alloc,load,readonly,code --set-section-flags=.data$*=alloc,load,data
                   --set-section-flags=.[prx]data$*=alloc,load,readonly,data)
endif()
run(${LINKER} -r ${link_options} ${inputs} -o ${work}/${name}.o)
run(${OBJCOPY} --keep-global-symbols=${API} ${copy_options} ${work}/${name}.o)
run(${AR} rcs ${work}/library.a ${work}/${name}.o)
file(RENAME ${work}/library.a ${LIBRARY})
file(REMOVE_RECURSE ${work})
