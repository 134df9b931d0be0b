# SPDX-License-Identifier: MIT
# Defines ptrtag::ptrtag and ptrtag::static.

if(NOT TARGET ptrtag::ptrtag)
  # From this file, so that a staged or moved tree works too.
  get_filename_component(_ptrtag_lib "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_ptrtag_lib "${_ptrtag_lib}/../.." ABSOLUTE)
  file(RELATIVE_PATH _ptrtag_include "@LIBDIR@" "@INCLUDEDIR@")
  get_filename_component(_ptrtag_include "${_ptrtag_lib}/${_ptrtag_include}" ABSOLUTE)

  add_library(ptrtag::ptrtag SHARED IMPORTED)
  set_target_properties(ptrtag::ptrtag PROPERTIES
    IMPORTED_LOCATION "${_ptrtag_lib}/@SONAME@.@VERSION@"
    IMPORTED_SONAME "@SONAME@"
    INTERFACE_INCLUDE_DIRECTORIES "${_ptrtag_include}")

  add_library(ptrtag::static STATIC IMPORTED)
  set_target_properties(ptrtag::static PROPERTIES
    IMPORTED_LOCATION "${_ptrtag_lib}/libptrtag.a"
    INTERFACE_LINK_LIBRARIES "-pthread"
    INTERFACE_INCLUDE_DIRECTORIES "${_ptrtag_include}")

  unset(_ptrtag_lib)
  unset(_ptrtag_include)
endif()
