// Reads H5Part, which has a group Step#N for each step, with a dataset for each property of the particles.
#include <mote/core/detail/names.hpp>
#include <mote/io/formats/hdf5_layouts.hpp>
#include <mote/io/roles.hpp>

namespace mote {
namespace {

/// Returns the number of particles in a step, which is the length of its positions, or else of its first
/// dataset.
std::optional<std::size_t> particle_count_in(const Hdf5Object& step) {
    std::vector<std::string> names = step.members();
    std::erase_if(names, [&](const std::string& name) {
        return !step.at(name).is_dataset() || step.at(name).shape().empty();
    });
    if (names.empty()) return std::nullopt;
    const std::vector<std::size_t> position = position_among(names);
    return step.at(names[position.empty() ? 0 : position.front()]).shape().front();
}

class H5PartTrajectory final : public Trajectory {
public:
    H5PartTrajectory(const DataFile& file, const Hdf5Object& root) : Trajectory(file, "h5part") {
        index_.may_grow = true;
        std::map<std::uint64_t, std::string> steps;
        for (const std::string& name : root.members()) {
            const std::size_t mark = name.find('#');
            if (std::uint64_t step = 0;
                mark != std::string::npos && detail::parses(name.substr(mark + 1), step))
                steps[step] = name;
        }
        for (const auto& [step, name] : steps) {
            const Hdf5Object group = root.at(name);
            if (group.members().empty()) continue;
            Frame& frame = add_frame({.step = step});
            for (const char* attribute : {"TimeValue", "time", "Time", "TIME"}) {
                if (const std::vector<double> time = group.numbers(attribute); !time.empty())
                    frame.time = time.front();
            }
            groups_.push_back(name);
        }
        // A file of fields or of attributes alone has the same groups, but no particles.
        if (!groups_.empty() && !particle_count_in(root.at(groups_.front()))) index_.frames.clear();
    }

private:
    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t /*buffer*/,
                                   const ReadOptions& options) const override {
        const Hdf5File opened(path());
        const Hdf5Object step = opened.root().at(groups_[frame]);
        std::vector<std::string> names = step.members();
        // The library lists names alphabetically, and positions should come first.
        std::vector<std::string> ordered;
        for (const std::size_t index : position_among(names)) ordered.push_back(names[index]);
        std::erase_if(names, [&](const std::string& name) { return std::ranges::count(ordered, name) > 0; });
        ordered.insert(ordered.end(), names.begin(), names.end());

        ParticleColumns columns(particle_count_in(step).value_or(0));
        for (const std::string& name : ordered) {
            if (const Hdf5Object member = step.at(name); member.is_dataset())
                columns.add_dataset(member, name);
        }
        return columns.table(options.progress);
    }

    std::vector<std::string> groups_;  ///< the name of each frame's group
};

}  // namespace

std::shared_ptr<Trajectory> open_h5part(const DataFile& file, const Hdf5Object& root) {
    return std::make_shared<H5PartTrajectory>(file, root);
}

}  // namespace mote
