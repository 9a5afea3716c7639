#include "watch/specimens.hpp"

int mote::test::run_on_gpu(const std::string& /*scenario*/) {
    return 3;
}
