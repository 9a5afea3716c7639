// Takes the place of the HDF5 readers in a build without libhdf5.
#include <fmt/core.h>

#include <mote/core/error.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {

std::shared_ptr<Trajectory> open_hdf5(const DataFile& file, const ReadOptions& /*options*/) {
    throw Error(fmt::format("read '{}'", file.path().string()),
                "it is HDF5, and this mote was built without HDF5; install libhdf5-dev, and build it again");
}

}  // namespace mote
