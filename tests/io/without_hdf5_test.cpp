#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

TEST(Hdf5, ABuildWithoutItSaysSo) {
    EXPECT_REFUSED(table_of("\x89HDF\r\n\x1a\n"), Error, "built without HDF5");
}

}  // namespace
}  // namespace mote::test
