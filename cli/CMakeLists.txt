find_package(PkgConfig REQUIRED)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(kinemesh-cli ${sources})
set_target_properties(kinemesh-cli PROPERTIES OUTPUT_NAME kinemesh)
target_compile_definitions(kinemesh-cli PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(kinemesh-cli PRIVATE kinemesh-io PkgConfig::jansson PkgConfig::popt)
