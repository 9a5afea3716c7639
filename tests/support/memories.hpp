#pragma once

#include <ostream>
#include <vector>

#include <mote/interop/vbo.hpp>

#include "support/machine.hpp"

namespace mote::test {

struct NamedMemory {
    const char* name;
    Memory memory;

    friend std::ostream& operator<<(std::ostream& out, const NamedMemory& named) { return out << named.name; }
};

inline std::vector<NamedMemory> all_memories() {
    return {{"host", host_memory()},
            {"host_vbo", host_vbo_memory()},
            {"pinned", pinned_memory()},
            {"zero_copy", zero_copy_memory()},
            {"write_combined", zero_copy_memory({.write_combined = true})},
            {"managed", managed_memory()},
            {"device", device_memory()},
            {"vbo", vbo_memory()},
            {"external", external_memory()}};
}

/// Returns the kinds of memory that work on this machine, for tests that move buffers between them.
inline std::vector<NamedMemory> usable_memories(const Machine& machine) {
    std::vector<NamedMemory> usable = all_memories();
    std::erase_if(usable, [&](const NamedMemory& named) {
        return (named.memory.uses_cuda() && machine.interop_problem) ||
               (named.memory == external_memory() && machine.external_problem);
    });
    return usable;
}

/// This fixture runs a test once for each kind of memory that it is instantiated with.
class MemoryTest : public MachineTest, public ::testing::WithParamInterface<NamedMemory> {
protected:
    void SetUp() override { static_cast<void>(can_use(memory())); }
    static Memory memory() { return GetParam().memory; }
};

inline auto every_kind_of_vbo() {
    return ::testing::Values(NamedMemory{"host_vbo", host_vbo_memory()}, NamedMemory{"vbo", vbo_memory()},
                             NamedMemory{"external", external_memory()});
}

inline auto adoptable_kinds_of_vbo() {
    return ::testing::Values(NamedMemory{"host_vbo", host_vbo_memory()}, NamedMemory{"vbo", vbo_memory()});
}

}  // namespace mote::test
