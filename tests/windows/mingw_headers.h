// Lets MinGW's headers be read in Clang's MSVC mode. clang-cl.cmake puts it before each source.
#pragma clang system_header

#define USE_NO_MINGW_SETJMP_TWO_ARGS // as Clang's intrin.h declares it
#define __CRT__NO_INLINE             // or every object would define its inline functions
#include <_mingw.h>

// Without __GNUC__, MinGW defines attributes away, and Clang's own headers need them.
#undef __attribute__

// MinGW puts these after a declaration, where a __declspec may not be.
#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN __attribute__((noreturn))
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_DEPRECATED
