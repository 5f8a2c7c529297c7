find_library(jolt_library Jolt REQUIRED)
find_library(embree_library embree4 REQUIRED)
find_path(jolt_headers Jolt/Jolt.h REQUIRED)
find_path(embree_headers embree4/rtcore.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB jolt_sources CONFIGURE_DEPENDS jolt_*.cpp)
add_executable(kinemesh-bench ${sources} ${jolt_sources})
target_include_directories(kinemesh-bench SYSTEM PRIVATE ${jolt_headers} ${embree_headers})
target_compile_definitions(kinemesh-bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(kinemesh-bench PRIVATE kinemesh-io ${jolt_library} ${embree_library} pthread)

# These must match the way that conda-forge builds the library.
set_source_files_properties(${jolt_sources} PROPERTIES
  COMPILE_DEFINITIONS "NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
  COMPILE_OPTIONS "-fno-rtti;-fno-exceptions;-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-mfpmath=sse")

# The peers may need a later C++ library than the system's, and come with it.
get_filename_component(peer_libraries ${embree_library} DIRECTORY)
target_link_directories(kinemesh-bench PRIVATE ${peer_libraries})
