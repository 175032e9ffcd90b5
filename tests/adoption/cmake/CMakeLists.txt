# A project that finds an installed MPJ through pkg-config.
cmake_minimum_required(VERSION 3.13)
project(user C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(MPJDEV REQUIRED IMPORTED_TARGET mpjdev)

add_executable(SendRecv ../../../examples/SendRecv/SendRecv.c)
target_link_libraries(SendRecv PRIVATE PkgConfig::MPJDEV)
