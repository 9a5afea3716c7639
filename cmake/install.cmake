# What is installed is promised to users for good, so headers are listed one by one.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/mote")

function(mote_install_library name)
  set_target_properties(mote_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS mote_${name} EXPORT mote-${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT mote-${name} NAMESPACE mote:: DESTINATION "${package_folder}")
  foreach(header IN LISTS ARGN)
    get_filename_component(folder "${header}" DIRECTORY)
    install(FILES "engine/mote/${header}.hpp" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/mote/${folder}")
  endforeach()
endfunction()

mote_install_library(memory
  core/error core/host_device core/layout core/span core/span_2d core/detail/sizes
  cuda/array_3d cuda/copy cuda/copy_2d cuda/device cuda/host_flags cuda/launch cuda/stream cuda/symbol cuda/texture
  cuda/detail/allocation
  memory/any_buffer memory/buffer memory/dump memory/memory memory/ping_pong memory/pitched_buffer)
if(MOTE_HAS_CUDA)
  install(FILES engine/mote/cuda/check.hpp DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/mote/cuda")
endif()
if(MOTE_BUILD_WATCH)
  mote_install_library(watch watch/watch)
  mote_install_library(watch_c watch/deduced_layout)
  install(FILES engine/mote/watch.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/mote")
  file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/mote-watch.pc.in mote-watch.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/mote-watch.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
if(MOTE_BUILD_INTEROP)
  mote_install_library(interop
    gl/extent gl/headless_context gl/program gl/window gl/detail/context_link gl/detail/object
    interop/mapping interop/vbo)
endif()
if(TARGET mote_check)
  mote_install_library(check)
  get_target_property(mote_check_wraps mote_check MOTE_WRAPS)
  configure_file(cmake/mote-check.pc.in mote-check.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/mote-check.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
if(MOTE_BUILD_APP)
  install(TARGETS mote)
  # Only a wheel installs this component.
  install(TARGETS mote mote_python mote_reader DESTINATION mote/native COMPONENT python EXCLUDE_FROM_ALL)
  install(FILES assets/remote/view.js DESTINATION mote/native COMPONENT python EXCLUDE_FROM_ALL)
endif()

configure_package_config_file(cmake/mote-config.cmake.in mote-config.cmake INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(mote-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/mote-config.cmake" "${PROJECT_BINARY_DIR}/mote-config-version.cmake" cmake/cuda20.cmake
        DESTINATION "${package_folder}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The mote project" CACHE STRING "The maintainer that the package names")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-dejavu-core, libglew-dev, libglfw3-dev, libegl-dev")
  if(MOTE_HAS_CUDA)  # a package runs on other people's cards, so cpack first compiles the kernels for all
    file(CONFIGURE OUTPUT before_packaging.cmake @ONLY CONTENT [[
execute_process(COMMAND "@CMAKE_COMMAND@" -DMOTE_ALL_ARCHITECTURES=ON "@PROJECT_BINARY_DIR@" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "@CMAKE_COMMAND@" --build "@PROJECT_BINARY_DIR@" COMMAND_ERROR_IS_FATAL ANY)
]])
    set(CPACK_INSTALL_SCRIPTS "${PROJECT_BINARY_DIR}/before_packaging.cmake")
  endif()
  include(CPack)
endif()
