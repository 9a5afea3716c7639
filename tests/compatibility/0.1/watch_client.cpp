// What mote::watch offers. The recording in `watched` is this program's.
#include <cmath>
#include <vector>

#include <mote/watch/watch.hpp>

#include "expect.hpp"

struct Bead {
    float x, y, z;
    int id;
};
MOTE_LAYOUT(Bead, x, y, z, id);

int main() try {
    std::vector<Bead> beads{{0, 0, 0, 10}, {1, 2, 3, 11}};
    std::vector<double> heat{1, 2, 3, 4, 5, 6};
    const mote::WatchOptions options{.step = 7,
                                     .condition = "",
                                     .then = mote::Then::trap,
                                     .blocking = true,
                                     .keep_all = true,
                                     .stride_bytes = sizeof(Bead)};
    mote::watch("ids", &beads[0].id, beads.size(), options);
    mote::watch("heat", mote::Span2D(heat, {3, 2}), {.then = mote::Then::go_on});
    mote::watch("counts", mote::Buffer<unsigned>(2, mote::host_memory()));
    mote::watch("beads", beads.data(), beads.size());
    beads[1].y = NAN;
    try {
        mote::watch("beads", beads, {.then = mote::Then::throw_error});
        mote::flush_watch();
    } catch (const mote::WatchError& error) {
        expect(error.buffer() == "beads" && error.step() == 1 && error.index() == 1);
        return 0;
    }
    return 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
