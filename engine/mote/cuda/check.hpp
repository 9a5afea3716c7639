#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <string_view>

#include <mote/core/error.hpp>

namespace mote {

/// Throws unless `result` is success. `action` completes "cannot ...": `check(cudaFoo(), "set up foo")`.
void check(cudaError_t result, std::string_view action, Caller caller = Caller::here());

/// Checks a `<<<...>>>` launch that was just made, and waits for it while launches are synchronised.
void check_launch(std::string_view kernel, Caller caller = Caller::here());

namespace detail {

struct Failure {
    std::string cause;
    CudaStatus status;
};

/// Explains `result`, and clears it from the runtime so that nobody reports it twice.
Failure take_failure(cudaError_t result, cudaError_t pending_before);

/// Runs `call`. `action` is a string, or a function that builds one only if it is needed.
template <class Exception = Error, class Action, class Call>
void checked(const Action& action, Caller caller, const Call& call) {
    // A failure overwrites the runtime's last error, so an earlier one can only be seen beforehand.
    const cudaError_t pending_before = cudaPeekAtLastError();
    const cudaError_t result = call();
    if (result == cudaSuccess) return;
    const Failure failure = take_failure(result, pending_before);
    if constexpr (std::invocable<Action>) {
        throw Exception(action(), failure.cause, caller, failure.status);
    } else {
        throw Exception(std::string(action), failure.cause, caller, failure.status);
    }
}

/// For destructors, which have nobody to tell: a sticky error will surface again at the next checked call.
inline void ignore(cudaError_t result) noexcept {
    if (result != cudaSuccess) cudaGetLastError();
}

}  // namespace detail

/// As above, but makes the call itself, and so can also report an error that was pending before it.
template <std::invocable Call>
void check(const Call& call, std::string_view action, Caller caller = Caller::here()) {
    detail::checked(action, caller, call);
}

}  // namespace mote
