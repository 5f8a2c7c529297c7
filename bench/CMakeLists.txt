find_library(jolt_library Jolt REQUIRED)
find_path(jolt_headers Jolt/Jolt.h REQUIRED)

add_executable(kinemesh-bench main.c scenes.c kinemesh.c scene_loading.c jolt.cpp)
target_include_directories(kinemesh-bench SYSTEM PRIVATE ${jolt_headers})
target_link_libraries(kinemesh-bench PRIVATE kinemesh ${jolt_library} pthread)

# These must match the way that conda-forge builds the library.
set_source_files_properties(jolt.cpp PROPERTIES
  COMPILE_DEFINITIONS "NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
  COMPILE_OPTIONS "-fno-rtti;-fno-exceptions;-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-mfpmath=sse")
