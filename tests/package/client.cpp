#include <mote/cuda/device.hpp>
#include <mote/memory/dump.hpp>

int main() {
    const mote::Memory memory = mote::list_devices().empty() ? mote::host_memory() : mote::device_memory();
    mote::PingPong<int> pair(std::vector{1, 2}, memory);
    pair.fill(mote::Side::write, 7);
    pair.swap();
    return mote::dump(pair) == "[0] 7\n[1] 7\n" ? 0 : 1;
}
