#include <cmath>
#include <vector>

#include <mote/watch/watch.hpp>

int main() try {
    const std::vector<double> values{1, NAN};
    mote::watch("values", values.data(), values.size(), {.then = mote::Then::throw_error});
    return 1;
} catch (const mote::WatchError& error) {
    return error.index() == 1 ? 0 : 1;
}
