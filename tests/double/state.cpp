#include "double/state.hpp"

#include <gtest/gtest.h>

namespace mote::test::fake {
namespace {

/// Every test that runs against the double must leave nothing behind, and misuse nothing.
class Auditor : public ::testing::EmptyTestEventListener {
    void OnTestEnd(const ::testing::TestInfo& /*test*/) override {
        EXPECT_EQ(state().misuses, std::vector<std::string>{});
        EXPECT_EQ(state().live_things(), 0U) << "CUDA resources leaked";
        state() = {};
    }
};

const bool audited = (::testing::UnitTest::GetInstance()->listeners().Append(new Auditor), true);

}  // namespace

State& state() {
    static State instance;
    return instance;
}

bool failure_is_due() {
    if (state().calls_until_failure < 0) return false;
    return state().calls_until_failure-- == 0;
}

cudaError_t fail(cudaError_t error) {
    if (error != cudaSuccess) state().last_error = error;
    return error;
}

cudaError_t misuse(const std::string& what) {
    state().misuses.push_back(what);
    return fail(cudaErrorInvalidValue);
}

cudaError_t standing_error() {
    return fail(state().persona == Persona::old_driver ? cudaErrorInsufficientDriver : state().sticky_error);
}

const Block* block_at(const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    auto after = state().blocks.upper_bound(byte);
    if (after == state().blocks.begin()) return nullptr;
    const auto& [start, block] = *--after;
    return byte < start + block.bytes ? &block : nullptr;
}

}  // namespace mote::test::fake
