#pragma once

#include <mote/core/error.hpp>

namespace mote::detail {

[[noreturn]] inline void refuse_without_cuda(Caller caller = {}) {
    throw Error("use CUDA", "mote was built without it", caller);
}

}  // namespace mote::detail
