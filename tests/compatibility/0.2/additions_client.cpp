// What release 0.2 has added to the C++ headers. It needs no GPU, and so mostly checks that they compile.
#include <type_traits>

#include <mote/gl/program.hpp>
#include <mote/interop/vbo.hpp>
#include <mote/watch/watch.hpp>

static_assert(std::is_constructible_v<mote::Program, const char*, std::string_view>);  // a compute shader
static_assert(mote::Then::pause != mote::Then::go_on);

int main() {
    const mote::Memory memory = mote::external_memory();
    return memory.kind() == mote::MemoryKind::external && memory.is_vbo() && memory.uses_cuda() ? 0 : 1;
}
