# dslgen_add_library(NAME [STATIC | SHARED | OBJECT] SPECS SPEC...
#                    [PLATFORM NAME-OR-FILE] [PACK_DIRECTORIES DIR...] [OPTIONS OPTION...])
#
# The private functions see the variables of dslgen_add_library.

# Sets `result` to what `dslgen list WHAT` prints. A spec may be broken, or be made by the build
# itself; the platform alone then answers, and the build reports any error.
function(_dslgen_list result what spec)
  get_target_property(program dslgen::dslgen IMPORTED_LOCATION)
  foreach(operands IN ITEMS "${spec};${platform}" "${platform}")
    execute_process(COMMAND "${program}" list ${what} ${operands} ${pack_options}
      WORKING_DIRECTORY "${directory}"
      RESULT_VARIABLE status OUTPUT_VARIABLE lines ERROR_VARIABLE error
      OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(status EQUAL 0)
      string(REPLACE "\n" ";" lines "${lines}")
      set(${result} "${lines}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  string(REPLACE "\n" "\n " error " ${error}") # CMake leaves indented lines as they are.
  message(FATAL_ERROR "dslgen cannot use the platform ${platform}:\n${error}")
endfunction()

function(_dslgen_link flag)
  if(flag STREQUAL "-pthread")
    find_package(Threads REQUIRED)
    target_link_libraries(${name} PRIVATE Threads::Threads)
  elseif(flag STREQUAL "-fopenmp")
    find_package(OpenMP REQUIRED COMPONENTS C)
    target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
  elseif(flag STREQUAL "-lOpenCL")
    find_package(OpenCL REQUIRED)
    target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
  elseif(NOT (flag STREQUAL "-lm" AND MSVC))
    target_link_libraries(${name} PRIVATE "${flag}")
  endif()
endfunction()

# Sets `extension` for the spec's source file, and `is_compiled_twice` if it is both C and CUDA.
function(_dslgen_choose_language spec)
  _dslgen_list(features offered "${spec}")
  string(TOLOWER "${features}" features)
  set(extension c PARENT_SCOPE)
  set(is_compiled_twice FALSE PARENT_SCOPE)
  if("(cluster mpi)" IN_LIST features)
    find_package(MPI REQUIRED COMPONENTS C)
    target_link_libraries(${name} PUBLIC MPI::MPI_C) # The header includes mpi.h.
  endif()
  if(NOT "(gpu cuda)" IN_LIST features)
    set(languages C)
  elseif("(cluster mpi)" IN_LIST features)
    set(languages C CUDA)
    set(is_compiled_twice TRUE PARENT_SCOPE)
  else()
    set(languages CUDA)
    set(extension cu PARENT_SCOPE)
  endif()
  foreach(language IN LISTS languages)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      message(FATAL_ERROR "The code for the platform ${platform} is ${language}; "
        "add ${language} to the languages in project().")
    elseif(language STREQUAL "CUDA")
      target_compile_features(${name} PRIVATE cuda_std_17)
    endif()
  endforeach()
endfunction()

# dslgen leaves an unchanged file alone, so a stamp records when it last ran.
function(_dslgen_generate spec)
  get_filename_component(spec_name "${spec}" NAME)
  get_filename_component(stem "${spec}" NAME_WLE)
  _dslgen_choose_language("${spec}")
  set(source "${directory}/${stem}.${extension}")
  set(header "${directory}/${stem}.h")
  set(stamp "${directory}/${stem}.stamp")
  get_target_property(sources ${name} SOURCES)
  if(stamp IN_LIST sources)
    message(FATAL_ERROR "Two specs of ${name} would both make ${stem}.h; rename one.")
  endif()
  # CMake's makefiles add each dependency file to what they remember, so an input that has been
  # removed would make the command run for ever. Without this record they read the files afresh.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/compiler_depend.internal")
  endif()
  add_custom_command(OUTPUT "${stamp}" BYPRODUCTS "${source}" "${header}"
    COMMAND dslgen::dslgen "${spec}" "${platform}" ${pack_options} ${arg_OPTIONS}
            -o "${source}" -MF "${stamp}.d" -MT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    ${forget}
    DEPENDS "${spec}" dslgen::dslgen
    DEPFILE "${stamp}.d"
    WORKING_DIRECTORY "${directory}"
    COMMENT "Generating ${stem}.${extension} from ${spec_name}"
    VERBATIM)
  target_sources(${name} PRIVATE "${stamp}" "${source}" "${header}")
  if(is_compiled_twice)
    set(kernels "${directory}/${stem}-kernels.cu")
    file(GENERATE OUTPUT "${kernels}" CONTENT "#include \"${stem}.c\"\n")
    target_sources(${name} PRIVATE "${kernels}")
    target_include_directories(${name} PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  endif()
endfunction()

# Sets `platform` to a shipped platform's name or a file's absolute path.
function(_dslgen_choose_platform)
  get_filename_component(file "${arg_PLATFORM}" ABSOLUTE)
  if(NOT DEFINED arg_PLATFORM AND CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Give ${name} a PLATFORM: the default, native, is for this machine.")
  elseif(NOT DEFINED arg_PLATFORM)
    set(platform native PARENT_SCOPE)
  elseif(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
    set(platform "${file}" PARENT_SCOPE)
    # The language and the libraries are settled when CMake runs.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  else()
    set(platform "${arg_PLATFORM}" PARENT_SCOPE)
  endif()
endfunction()

function(dslgen_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PLATFORM "SPECS;PACK_DIRECTORIES;OPTIONS")
  if(NOT arg_SPECS OR NOT "${arg_UNPARSED_ARGUMENTS}" MATCHES "^(STATIC|SHARED|OBJECT)?$")
    message(FATAL_ERROR "Expected dslgen_add_library(NAME [STATIC | SHARED | OBJECT] SPECS SPEC... "
      "[PLATFORM NAME-OR-FILE] [PACK_DIRECTORIES DIR...] [OPTIONS OPTION...]).")
  endif()
  _dslgen_choose_platform()
  set(pack_options "")
  foreach(place IN LISTS arg_PACK_DIRECTORIES)
    get_filename_component(place "${place}" ABSOLUTE)
    list(APPEND pack_options -I "${place}")
  endforeach()
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${name}.dslgen")
  file(MAKE_DIRECTORY "${directory}")

  add_library(${name} ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${directory}>")
  set(all_flags "")
  foreach(spec IN LISTS arg_SPECS)
    get_filename_component(spec "${spec}" ABSOLUTE)
    _dslgen_generate("${spec}")
    _dslgen_list(flags link-flags "${spec}")
    list(APPEND all_flags ${flags})
  endforeach()
  list(REMOVE_DUPLICATES all_flags)
  foreach(flag IN LISTS all_flags)
    _dslgen_link("${flag}")
  endforeach()
endfunction()
