#include "support/machine.hpp"

#include <cstdlib>
#include <string_view>

namespace mote::test {

unsigned number_from_environment(const char* variable, unsigned otherwise) {
    const char* text = std::getenv(variable);
    return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

void skip_or_fail(const char* demand, const std::string& reason) {
    const char* value = std::getenv(demand);
    if (value != nullptr && std::string_view(value) == "1") FAIL() << demand << " is set, but " << reason;
    GTEST_SKIP() << reason;
}

bool MachineTest::can_use(Mode mode) const {
    const auto problem = machine().problem_with({mode});
    if (problem)
        skip_or_fail("MOTE_REQUIRE_GPU",
                     std::string("this needs mode ") + to_string(mode) + ", and " + problem->cause);
    return !problem;
}

bool MachineTest::can_run_kernels() const {
    if (!is_cuda_a_double) return can_use(Mode::device);
    [] { GTEST_SKIP() << "this is about real kernels, and the double runs none"; }();
    return false;
}

bool MachineTest::can_use(const Memory& memory) const {
    if (memory.kind() == MemoryKind::vbo) return can_use(Mode::interop);
    if (memory.kind() == MemoryKind::external) return can_use(Mode::external);
    return can_use(memory.uses_cuda() ? Mode::pinned : Mode::cpu);
}

}  // namespace mote::test
