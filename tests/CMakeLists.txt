find_package(GTest REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

add_library(mote_test_support STATIC support/files.cpp support/machine.cpp support/process.cpp support/screen.cpp)
mote_configure(mote_test_support)
target_include_directories(mote_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(mote_test_support PRIVATE
  MOTE_BUILT_PROGRAM="$<TARGET_FILE:mote>" MOTE_SAMPLES="${PROJECT_SOURCE_DIR}/../shared/samples")
target_link_libraries(mote_test_support PUBLIC mote_app GTest::gmock GTest::gtest_main PRIVATE X11::X11)

add_executable(mote_tests)
mote_configure(mote_tests)
mote_sources(mote_tests
  ALWAYS
    memory/contract_test.cpp
    interop/diagnosis_test.cpp interop/mapping_test.cpp
    inspect/checksum_test.cpp
    io/npy_test.cpp
    sim/flow_test.cpp sim/parameters_test.cpp sim/start_points_test.cpp
    render/gl_renderer_test.cpp
    app/command_line_test.cpp app/quantities_test.cpp app/visualizer_test.cpp app/window_test.cpp
  WITH_CUDA
    support/spy.cpp app/cuda_modes_test.cpp)
target_compile_options(mote_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O1;-ffp-contract=off>")
target_link_libraries(mote_tests PRIVATE mote_test_support nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PNG::PNG)
add_dependencies(mote_tests mote)
if(MOTE_HAS_CUDA)
  foreach(function cudaMalloc cudaMallocManaged cudaHostAlloc cudaMemcpyAsync cudaMemPrefetchAsync
                   cudaGraphicsMapResources cudaGraphicsUnmapResources)
    target_link_options(mote_tests PRIVATE "LINKER:--wrap=${function}")
  endforeach()
endif()
gtest_discover_tests(mote_tests TEST_FILTER "-InWindow.*" DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

find_program(MOTE_XVFB_RUN xvfb-run)
find_program(MOTE_XDOTOOL xdotool)
if(MOTE_XVFB_RUN AND MOTE_XDOTOOL)
  add_test(NAME InWindow
    COMMAND "${MOTE_XVFB_RUN}" -a -s "-screen 0 1920x1080x24 -noreset" $<TARGET_FILE:mote_tests> --gtest_filter=InWindow.*)
  set_tests_properties(InWindow PROPERTIES ENVIRONMENT MOTE_TEST_DISPLAY=1 RUN_SERIAL ON TIMEOUT 900
    ENVIRONMENT_MODIFICATION WAYLAND_DISPLAY=unset:)
else()
  message(STATUS "mote: the window's tests are left out, because they need xvfb-run and xdotool")
endif()
