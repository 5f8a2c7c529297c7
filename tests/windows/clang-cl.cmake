# A toolchain file that compiles the core in Clang's MSVC mode, where __GNUC__ is undefined, and refuses
# language extensions. MinGW's headers stand in for Microsoft's, which cannot be had on Linux.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-19)
set(CMAKE_AR llvm-lib-19)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# __forceinline is the one extension that is wanted.
set(CMAKE_C_FLAGS_INIT "/clang:-pedantic -Wvla -Wno-language-extension-token")
string(APPEND CMAKE_C_FLAGS_INIT " /imsvc /usr/x86_64-w64-mingw32/include /FI${CMAKE_CURRENT_LIST_DIR}/mingw_headers.h")
# /GS- and /Zl leave out the references to Microsoft's run-time library, so that MinGW can link the result.
string(APPEND CMAKE_C_FLAGS_INIT " /GS- /Zl")
