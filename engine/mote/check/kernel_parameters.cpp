#include <dlfcn.h>

#include <mote/check/kernel_parameters.hpp>

namespace mote::check {

// This asks the driver, since asking the runtime past the last parameter would leave an error for the
// program's next cudaGetLastError. It is weak, so that the exercises' simulated runtime can replace it.
[[gnu::weak]] std::vector<std::size_t> parameter_sizes(cudaKernel_t kernel) {
    using Ask = int(cudaKernel_t, std::size_t index, std::size_t* offset, std::size_t* size);
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    static auto* const ask =
        reinterpret_cast<Ask*>(driver != nullptr ? dlsym(driver, "cuKernelGetParamInfo") : nullptr);
    std::vector<std::size_t> sizes;
    std::size_t offset = 0;
    for (std::size_t size = 0; ask != nullptr && ask(kernel, sizes.size(), &offset, &size) == 0;)
        sizes.push_back(size);
    return sizes;
}

}  // namespace mote::check
