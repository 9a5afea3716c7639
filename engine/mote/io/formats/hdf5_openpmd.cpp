// Reads the particles of openPMD, versions 1 and 2, as the openPMD standard defines them. An iteration has
// species, a species has records such as position, and a record has components such as x. All values are
// converted to SI units.
#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/io/formats/hdf5_layouts.hpp>

namespace mote {
namespace {

/// Whether an object is a component: a dataset, or a group that gives one value for all particles.
bool is_component(const Hdf5Object& object) {
    return object.is_dataset() || !object.numbers("value").empty();
}

std::size_t length_of(const Hdf5Object& component) {
    if (component.is_dataset() && component.shape().empty()) return 0;
    const double length = component.is_dataset() ? static_cast<double>(component.shape().front())
                                                 : component.number("shape", 0);
    if (std::isnan(length) || length < 0 || length >= 0x1p48)
        throw Malformed(fmt::format("'{}' has an impossible shape", excerpt(component.path())));
    return static_cast<std::size_t>(length);
}

/// The values of one component, in SI units. Without a component they are zero.
class SiValues {
public:
    SiValues() = default;
    SiValues(const Hdf5Object& component, std::size_t count)
        : constant_(component.number("value", 0)), unit_(component.number("unitSI", 1)) {
        if (!component.is_dataset()) return;
        table_ = component.read();
        if (table_.count != count)
            throw Malformed(fmt::format("'{}' has {} values for {} particles", excerpt(component.path()),
                                        table_.count, count));
        column_ = table_.elements().column(table_.layout.fields.front());
    }

    double operator[](std::size_t row) const {
        return (column_.exists() ? column_.real(row) : constant_) * unit_;
    }

private:
    Table table_;
    Column column_;
    double constant_ = 0;
    double unit_ = 1;
};

/// Adds a component, such as "position/x", and with it that of the record positionOffset.
void add_component(const Hdf5Object& species, const std::string& record, const std::string& part,
                   std::size_t count, ParticleColumns& columns) {
    const std::string suffix = part.empty() ? "" : '/' + part;
    const Hdf5Object component = species.at(record + suffix);
    const std::optional<Hdf5Object> offsets = species.find(record + "Offset");
    const std::optional<Hdf5Object> offset = offsets && !part.empty() ? offsets->find(part) : offsets;
    const bool has_offset =
        offset && is_component(*offset) && (offset->is_dataset() || offset->number("value", 0) != 0);
    const std::string name =
        record == "position" && !part.empty() ? part : record + (part.empty() ? "" : '.' + part);
    if (component.is_dataset() && length_of(component) != count)
        throw Malformed(fmt::format("'{}' has {} values for {} particles", excerpt(component.path()),
                                    length_of(component), count));
    if (component.is_dataset() && !has_offset && component.number("unitSI", 1) == 1) {
        columns.add_dataset(component, name);  // it keeps its type, so that ids stay exact
        return;
    }
    const SiValues values(component, count);
    const SiValues shifts = offset && has_offset ? SiValues(*offset, count) : SiValues();
    columns.add(
        ColumnArray::computed(name, count, [&](std::size_t row) { return values[row] + shifts[row]; }));
}

class OpenPmdTrajectory final : public Trajectory {
public:
    OpenPmdTrajectory(const DataFile& file, const Hdf5Object& root) : Trajectory(file, "openpmd") {
        index_.may_grow = true;
        const std::string particles = root.text("particlesPath");
        // The base path has %T where the number of an iteration stands.
        const std::string base = root.text("basePath");
        const std::size_t mark = base.find("%T");
        const std::optional<Hdf5Object> parent = root.find("./" + base.substr(0, mark));
        if (!parent) return;
        if (mark == std::string::npos) {
            add_iteration(*parent, {}, particles);
            return;
        }
        std::map<std::uint64_t, std::string> iterations;
        for (const std::string& name : parent->members()) {
            if (std::uint64_t step = 0; detail::parses(name, step)) iterations[step] = name;
        }
        for (const auto& [step, name] : iterations) add_iteration(parent->at(name), step, particles);
    }

private:
    void add_iteration(const Hdf5Object& iteration, std::optional<std::uint64_t> step,
                       const std::string& particles_path) {
        const std::optional<Hdf5Object> particles =
            iteration.find(particles_path.empty() ? "particles" : particles_path);
        if (!particles) return;
        Frame frame{.step = step};
        std::map<std::size_t, std::string> paths;
        // Beam codes have one species, whose records are directly in the group of particles.
        if (particles->find("position")) paths[buffer_called("particles")] = particles->path();
        for (const std::string& name : particles->members()) {
            if (const Hdf5Object species = particles->at(name); species.find("position"))
                paths[buffer_called(name)] = species.path();
        }
        if (paths.empty()) return;
        for (const auto& entry : paths) frame.buffers.push_back(entry.first);
        if (const std::vector<double> time = iteration.numbers("time"); !time.empty())
            frame.time = time.front() * iteration.number("timeUnitSI", 1);
        add_frame(frame);
        species_paths_.push_back(std::move(paths));
    }

    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t buffer,
                                   const ReadOptions& options) const override {
        const Hdf5File opened(path());
        const Hdf5Object species = opened.root().at(species_paths_[frame].at(buffer));
        const std::vector<std::string> axes = species.at("position").members();
        if (axes.empty())
            throw Malformed(fmt::format("'{}/position' has no components", excerpt(species.path())));
        const std::size_t count = length_of(species.at("position").at(axes.front()));

        std::vector<std::string> records = species.members();
        std::ranges::stable_partition(records, [](const std::string& name) { return name == "position"; });
        ParticleColumns columns(count);
        for (const std::string& name : records) {
            constexpr std::string_view offset = "Offset";
            const bool is_offset =
                name.ends_with(offset) && species.find(name.substr(0, name.size() - offset.size()));
            if (is_offset || name == "particlePatches") continue;
            const Hdf5Object record = species.at(name);
            if (is_component(record)) add_component(species, name, "", count, columns);
            for (const std::string& part : record.members()) {
                if (is_component(record.at(part))) add_component(species, name, part, count, columns);
            }
        }
        // A simulation in the plane of x and z, or along z, stores only those.
        for (const char* axis : {"x", "y"}) {
            if (std::ranges::count(axes, "z") > 0 && std::ranges::count(axes, axis) == 0)
                columns.add(ColumnArray::computed(axis, count, [](std::size_t /*row*/) { return 0.0; }));
        }
        return columns.table(options.progress);
    }

    std::vector<std::map<std::size_t, std::string>>
        species_paths_;  ///< for each frame, the group of each buffer
};

}  // namespace

std::shared_ptr<Trajectory> open_openpmd(const DataFile& file, const Hdf5Object& root) {
    return root.text("openPMD").empty() ? nullptr : std::make_shared<OpenPmdTrajectory>(file, root);
}

}  // namespace mote
