// mote exercise 7: Start from an empty file
//
// Write the whole program of exercise 4 yourself, with GLFW, OpenGL and the CUDA runtime alone. Of the
// supplied files, include only kernels.cuh. Start from the point_count points of first_points(). In each
// frame, take one `step`, and draw its result with one glDrawArrays, as vertex attribute 0. When the window
// is to close, tear everything down. Keep the first line of this file.
//
//   mote exercise --check exercise-7.cu
//   nvcc exercise-7.cu -o exercise -lglfw -lGL && ./exercise     (to watch it, with a GPU and a display)
