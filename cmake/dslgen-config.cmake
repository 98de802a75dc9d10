# What find_package(dslgen) loads. docs/building.md describes dslgen_add_library.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(dslgen_FOUND FALSE)
  set(dslgen_NOT_FOUND_MESSAGE "dslgen needs CMake 3.20 or later, for dependency files.")
  return()
endif()
cmake_policy(VERSION 3.20)

function(_dslgen_find_program)
  # Going there from this file lets a whole installation be moved.
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/installation.cmake")
  file(RELATIVE_PATH way "${dslgen_data_directory}/cmake" "${dslgen_program}")
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" here)
  get_filename_component(moved "${way}" ABSOLUTE BASE_DIR "${here}")
  foreach(program IN ITEMS "${moved}" "${dslgen_program}")
    if(EXISTS "${program}")
      add_executable(dslgen::dslgen IMPORTED)
      set_target_properties(dslgen::dslgen PROPERTIES IMPORTED_LOCATION "${program}")
      return()
    endif()
  endforeach()
endfunction()

if(NOT TARGET dslgen::dslgen)
  _dslgen_find_program()
endif()
if(NOT TARGET dslgen::dslgen)
  set(dslgen_FOUND FALSE)
  set(dslgen_NOT_FOUND_MESSAGE "The program dslgen is missing; install dslgen again.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/dslgen-functions.cmake")
