#pragma once

// The conventions by which simulation codes arrange particles in an HDF5 file. Each function returns null if
// the file does not follow its convention.

#include <mote/io/formats/hdf5_file.hpp>

namespace mote {

std::shared_ptr<Trajectory> open_gadget(const DataFile& file, const Hdf5Object& root);
std::shared_ptr<Trajectory> open_h5md(const DataFile& file, const Hdf5Object& root);
std::shared_ptr<Trajectory> open_h5part(const DataFile& file, const Hdf5Object& root);
std::shared_ptr<Trajectory> open_openpmd(const DataFile& file, const Hdf5Object& root);

/// Collects the properties of one set of particles, and joins them into a table.
class ParticleColumns {
public:
    explicit ParticleColumns(std::size_t count) : count_(count) {}

    /// Reads a dataset, or one frame of it. If it does not have a row of numbers for each particle, it is
    /// left out with a remark. An empty name is that of the positions.
    void add_dataset(const Hdf5Object& dataset, std::string name, std::optional<std::size_t> frame = {});
    void add(ColumnArray array) { arrays_.push_back(std::move(array)); }
    [[nodiscard]] Table table(const Progress& progress) const;

private:
    std::size_t count_;
    std::vector<ColumnArray> arrays_;
    std::vector<std::string> left_out_;
};

}  // namespace mote
