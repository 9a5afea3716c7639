#pragma once

#include <string>

#include <mote/cuda/launch.hpp>

namespace mote {

struct NamedKernel {
    std::string name;
    KernelInfo info;
};

}  // namespace mote
