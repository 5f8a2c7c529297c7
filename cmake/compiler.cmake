# Each compiler's flags. Every target must give the same bits, so nothing may be fused or reordered.
#
# library_options are for the two libraries alone, and avx2_options for the *_avx2.c files.

if(MSVC)
  # /fp:strict would refuse arithmetic in constant initialisers. /fp:precise keeps the order of
  # operations, and from Visual Studio 2022 it fuses none.
  add_compile_options(/fp:precise /utf-8 /W3 $<$<BOOL:${KINEMESH_WERROR}>:/WX>)
  set(library_options /Gy /Gw)
  set(avx2_options /arch:AVX2)
  if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    add_compile_options(/clang:-ffp-contract=off /clang:-fno-math-errno)
    list(APPEND library_options -Wno-enum-conversion)
  elseif(MSVC_VERSION LESS 1935)
    message(FATAL_ERROR "Kinemesh needs Visual Studio 2022 17.5 or later, for C11 atomics.")
  else()
    add_compile_options($<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics>)
  endif()
else()
  add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                      $<$<COMPILE_LANGUAGE:C>:-Wpedantic> $<$<BOOL:${KINEMESH_WERROR}>:-Werror>)
  set(library_options -ffunction-sections -fdata-sections
    $<$<COMPILE_LANGUAGE:C>:-Wconversion> $<$<COMPILE_LANG_AND_ID:C,Clang,AppleClang>:-Wno-enum-conversion>
    $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  set(avx2_options -mavx2)
endif()

if(MINGW)
  # Its isfinite and isnan narrow a double in a branch that is never taken.
  list(APPEND library_options -Wno-float-conversion)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    # GCC aligns the stack to only 16 bytes on Windows, yet moves AVX registers there as if to 32.
    list(APPEND avx2_options -Wa,-muse-unaligned-vector-move)
  endif()
endif()
