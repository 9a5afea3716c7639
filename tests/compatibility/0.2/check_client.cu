// Breaks a rule that needs no GPU to be seen, so that .ci/package can try the installed checking layer.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void nothing() {}

int main() {
    nothing<<<1, 1>>>();
    cudaGraphicsResource_t resource = nullptr;
    cudaGraphicsMapResources(1, &resource);
    std::puts("the program has gone on");
}
