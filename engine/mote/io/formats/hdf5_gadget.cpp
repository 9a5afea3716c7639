// Reads the snapshots of Gadget, AREPO, GIZMO and SWIFT. A group Header has the box and the time as
// attributes, and a group PartTypeN has the datasets of each type of particle.
#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/io/formats/hdf5_layouts.hpp>

namespace mote {
namespace {

/// Returns the number of a group called PartTypeN that has particles.
std::optional<std::size_t> particle_type_of(const Hdf5Object& root, const std::string& name) {
    constexpr std::string_view prefix = "PartType";
    std::size_t type = 0;
    if (!name.starts_with(prefix) || !detail::parses(name.substr(prefix.size()), type)) return std::nullopt;
    const std::optional<Hdf5Object> coordinates = root.at(name).find("Coordinates");
    const bool has_rows = coordinates && coordinates->shape().size() == 2 && coordinates->shape().front() > 0;
    return has_rows ? std::optional(type) : std::nullopt;
}

class GadgetSnapshot final : public Trajectory {
public:
    GadgetSnapshot(const DataFile& file, const Hdf5Object& header)
        : Trajectory(file, "gadget"), parts_{file.path()} {
        find_other_parts(header.number("NumFilesPerSnapshot", 1));
        std::map<std::size_t, std::string> groups;
        for (const std::filesystem::path& part : parts_) {
            const Hdf5File opened(part);
            for (const std::string& name : opened.root().members()) {
                if (const std::optional<std::size_t> type = particle_type_of(opened.root(), name))
                    groups[*type] = name;
            }
        }
        for (const auto& [type, name] : groups) buffer_called(name);
        const std::vector<double> time = header.numbers("Time");
        if (!groups.empty()) add_frame({.time = time.empty() ? std::nullopt : std::optional(time.front())});
    }

private:
    /// A large snapshot is split into NAME.0.hdf5, NAME.1.hdf5 and so on. Opening the first reads them all.
    void find_other_parts(double count) {
        if (std::isnan(count) || count <= 1 || count > 1e6) return;
        const std::filesystem::path stem = path().stem();
        std::vector<std::filesystem::path> others;
        for (int part = 1; stem.extension() == ".0" && part < static_cast<int>(count); ++part)
            others.push_back((path().parent_path() /
                              fmt::format("{}.{}{}", stem.stem().string(), part, path().extension().string()))
                                 .lexically_normal());
        const auto is_there = [](const std::filesystem::path& other) {
            std::error_code unknown;
            return std::filesystem::exists(other, unknown);
        };
        if (others.empty() || !std::ranges::all_of(others, is_there)) {
            index_.remarks.push_back(
                fmt::format("it is one of the {} files of a snapshot; opening the one that ends in .0{} "
                            "reads them all, if all are there",
                            count, path().extension().string()));
            return;
        }
        parts_.insert(parts_.end(), others.begin(), others.end());
        index_.other_files = others;
    }

    static Table read_type(const Hdf5Object& root, const std::string& name, std::size_t type,
                           const Progress& progress) {
        const Hdf5Object group = root.at(name);
        const Hdf5Object header = root.at("Header");
        const std::size_t count = group.at("Coordinates").shape().front();
        const std::vector<double> counts = header.numbers("NumPart_ThisFile");
        if (type < counts.size() && counts[type] > static_cast<double>(count))
            throw Malformed(
                fmt::format("its Header gives {} particles of type {}, and '{}/Coordinates' has {}",
                            counts[type], type, name, count));
        ParticleColumns columns(count);
        for (const std::string& dataset : group.datasets_below())
            columns.add_dataset(group.at(dataset), dataset == "Coordinates" ? "" : dataset);
        // A type whose particles all weigh the same has its mass in the header.
        const std::vector<double> masses = header.numbers("MassTable");
        if (!group.find("Masses") && type < masses.size() && masses[type] > 0)
            columns.add(
                ColumnArray::computed("Masses", count, [&](std::size_t /*row*/) { return masses[type]; }));

        Table table = columns.table(progress);
        const std::vector<double> box = header.numbers("BoxSize");
        if (box.size() == 3 && box[0] > 0) table.set_box({}, {box[0], box[1], box[2]});
        if (box.size() == 1 && box[0] > 0) table.set_box({}, {box[0], box[0], box[0]});
        return table;
    }

    [[nodiscard]] Table read_frame(std::size_t /*frame*/, std::size_t buffer,
                                   const ReadOptions& options) const override {
        const std::string& name = index_.buffers[buffer].name;
        std::vector<Table> pieces;
        for (const std::filesystem::path& part : parts_) {
            const Hdf5File opened(part);
            if (const auto type =
                    opened.root().find(name) ? particle_type_of(opened.root(), name) : std::nullopt)
                pieces.push_back(read_type(opened.root(), name, *type, options.progress));
        }
        return concatenate(std::move(pieces));
    }

    std::vector<std::filesystem::path> parts_;
};

}  // namespace

std::shared_ptr<Trajectory> open_gadget(const DataFile& file, const Hdf5Object& root) {
    const std::optional<Hdf5Object> header = root.find("Header");
    return header ? std::make_shared<GadgetSnapshot>(file, *header) : nullptr;
}

}  // namespace mote
