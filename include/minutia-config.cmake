# For find_package(minutia): defines the target minutia::minutia. Installed in share/cmake/minutia.

get_filename_component(_minutia_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_path(minutia_INCLUDE_DIR minutia.h PATHS "${_minutia_prefix}/include" NO_DEFAULT_PATH)
find_library(minutia_LIBRARY minutia PATHS "${_minutia_prefix}" PATH_SUFFIXES lib lib64
             "lib/${CMAKE_LIBRARY_ARCHITECTURE}" NO_DEFAULT_PATH)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(minutia REQUIRED_VARS minutia_LIBRARY minutia_INCLUDE_DIR)
if(minutia_FOUND AND NOT TARGET minutia::minutia)
  add_library(minutia::minutia UNKNOWN IMPORTED)
  set_target_properties(minutia::minutia PROPERTIES
    IMPORTED_LOCATION "${minutia_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${minutia_INCLUDE_DIR}")
endif()
