cmake_minimum_required(VERSION 3.20)
project(survey C)

set(PLATFORM native CACHE STRING "A platform of dslgen's, or a platform file")

find_package(dslgen 0.1 REQUIRED)
dslgen_add_library(kernels SPECS rugged.ins highest.ins PLATFORM "${PLATFORM}")

add_executable(survey main.c)
target_link_libraries(survey PRIVATE kernels)
