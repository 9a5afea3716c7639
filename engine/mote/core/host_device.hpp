#pragma once

/// Marks a function that is compiled for the CPU and, under nvcc, for the GPU as well.
#ifdef __CUDACC__
#define MOTE_HOST_DEVICE __host__ __device__
#else
#define MOTE_HOST_DEVICE
#endif
