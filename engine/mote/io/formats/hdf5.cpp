// Opens an HDF5 file by the convention that it follows, or else as a list of its datasets.
#include <fmt/ranges.h>

#include <algorithm>

#include <mote/io/formats/hdf5_layouts.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

std::shared_ptr<Trajectory> open_datasets(const DataFile& file, const Hdf5Object& root,
                                          const ReadOptions& options) {
    std::vector<StoredArray> arrays;
    std::vector<std::string> left_out;
    for (const std::string& name : root.datasets_below()) {
        const Hdf5Object dataset = root.at(name);
        const StoredArray array{
            name, dataset.shape(), dataset.item(),
            [name, path = file.path()](std::optional<ArraySlice> slice, const Progress& /*progress*/) {
                return Hdf5File(path).root().at(name).read(slice);
            }};
        if (array.item.fields.empty()) {
            left_out.push_back(name);
        } else {
            arrays.push_back(array);
        }
    }
    std::vector<std::string> remarks;
    if (!left_out.empty())
        remarks.push_back("datasets that hold no numbers were left out: " +
                          excerpt(fmt::to_string(fmt::join(left_out, ", "))));
    return array_trajectory(file, "hdf5", std::move(arrays), options, remarks);
}

}  // namespace

void ParticleColumns::add_dataset(const Hdf5Object& dataset, std::string name,
                                  std::optional<std::size_t> frame) {
    const bool is_position = name.empty();
    std::ranges::replace(name, '/', '.');
    const std::vector<std::size_t> shape = dataset.shape();
    const std::size_t axis = frame ? 1 : 0;
    const std::optional<ColumnArray> array =
        axis < shape.size() && shape[axis] == count_
            ? dataset.read_column(name, frame ? std::optional(ArraySlice{0, *frame}) : std::nullopt)
            : std::nullopt;
    if (is_position && (!array || array->width > 3))
        throw Malformed(fmt::format("'{}' has the shape ({}), which is not that of positions",
                                    excerpt(dataset.path()), fmt::join(shape, ", ")));
    if (array) {
        arrays_.insert(is_position ? arrays_.begin() : arrays_.end(), *array);
    } else {
        left_out_.push_back(name);
    }
}

Table ParticleColumns::table(const Progress& progress) const {
    Table table = join_columns(count_, arrays_, progress);
    table.is_own_set = true;
    if (!left_out_.empty())
        table.remarks.push_back(fmt::format(
            "datasets that do not have a row of numbers for each of the {} particles were left out: {}",
            count_, excerpt(fmt::to_string(fmt::join(left_out_, ", ")))));
    return table;
}

std::shared_ptr<Trajectory> open_hdf5(const DataFile& file, const ReadOptions& options) {
    file.require_uncompressed("HDF5");
    const Hdf5File opened(file.path());
    const Hdf5Object root = opened.root();
    for (const auto open : {open_openpmd, open_h5md, open_gadget, open_h5part}) {
        if (auto trajectory = open(file, root); trajectory && !trajectory->index().frames.empty())
            return trajectory;
    }
    return open_datasets(file, root, options);
}

}  // namespace mote
