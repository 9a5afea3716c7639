# The scenes; the first is the default. Each is a folder here that defines `SceneType mote::NAME::scene_type()`.
set(scenes
  flow
  galaxy
  spheres
  water
)

# A folder's .cu and *with_cuda.cpp files are built with CUDA, its *without_cuda.cpp files without, and the rest always.
foreach(folder IN LISTS scenes ITEMS gravity grid live)
  file(GLOB always RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
       "${CMAKE_CURRENT_LIST_DIR}/${folder}/*.cpp")
  file(GLOB with_cuda RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
       "${CMAKE_CURRENT_LIST_DIR}/${folder}/*.cu" "${CMAKE_CURRENT_LIST_DIR}/${folder}/*with_cuda.cpp")
  set(without_cuda ${always})
  list(FILTER without_cuda INCLUDE REGEX "without_cuda\\.cpp$")
  list(FILTER always EXCLUDE REGEX "with(out)?_cuda\\.cpp$")
  mote_sources(mote_engine ALWAYS ${always} WITH_CUDA ${with_cuda} WITHOUT_CUDA ${without_cuda})
endforeach()

foreach(scene IN LISTS scenes)
  string(APPEND scene_declarations "namespace ${scene} { SceneType scene_type(); }\n")
  string(APPEND scene_calls "${scene}::scene_type(), ")
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/scene_list.cpp.in" scene_list.cpp @ONLY)
target_sources(mote_engine PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/scene_list.cpp")
