# find_package(Berth) gives:
#   Berth::berth                       berth.h. There is nothing to link to.
#   berth_add_backend(NAME SOURCE...)  the target berth_NAME, which is installed as lib/berth/libberth_NAME.so.

if(NOT TARGET Berth::berth)
  get_filename_component(_berth_include "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(Berth::berth INTERFACE IMPORTED)
  set_target_properties(Berth::berth PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_berth_include}")
  unset(_berth_include)
endif()

function(berth_add_backend name)
  add_library(berth_${name} MODULE ${ARGN})
  target_link_libraries(berth_${name} PRIVATE Berth::berth)
  set_target_properties(berth_${name} PROPERTIES
    PREFIX lib
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # A forgotten library fails the build, and not the load. Those of the same prefix are found in its lib/.
    target_link_options(berth_${name} PRIVATE LINKER:-z,defs)
    set_property(TARGET berth_${name} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/..")
  endif()
  install(TARGETS berth_${name} LIBRARY DESTINATION lib/berth)
endfunction()
