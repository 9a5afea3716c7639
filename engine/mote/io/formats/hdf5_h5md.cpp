// Reads H5MD (de Buyl, Colberg and Hoefling, "H5MD: A structured, efficient, and portable file format for
// molecular data", Computer Physics Communications 185(6), 2014). Each group below /particles is a set of
// particles. Each of its elements is either a dataset, or a group with the datasets value, step and time.
#include <fmt/core.h>

#include <algorithm>

#include <mote/io/formats/hdf5_layouts.hpp>

namespace mote {
namespace {

/// Returns the steps or the times of an element's frames. A single number is a fixed interval.
std::vector<double> h5md_sequence(const Hdf5Object& element, const std::string& name) {
    const std::vector<std::size_t> shape = element.at("value").shape();
    const std::size_t frames = shape.empty() ? 0 : shape.front();
    if (frames > Trajectory::max_frames)
        throw Malformed(fmt::format("it has more than {} frames", Trajectory::max_frames));
    const std::optional<Hdf5Object> dataset = element.find(name);
    if (!dataset && name == "time") return {};
    if (dataset && !dataset->shape().empty()) {
        std::vector<double> values = dataset->read_numbers();
        values.resize(std::min(values.size(), frames));
        return values;
    }
    const double interval = dataset ? dataset->read_numbers().front() : 1;
    const double offset = dataset ? dataset->number("offset", 0) : 0;
    std::vector<double> values(frames);
    for (std::size_t i = 0; i < frames; ++i) values[i] = offset + (static_cast<double>(i) * interval);
    return values;
}

class H5mdTrajectory final : public Trajectory {
public:
    H5mdTrajectory(const DataFile& file, const Hdf5Object& particles) : Trajectory(file, "h5md") {
        index_.may_grow = true;
        std::map<Moment, Frame> frames;
        std::vector<std::size_t> fixed_sets;
        for (const std::string& name : particles.members()) {
            const std::optional<Hdf5Object> position = particles.at(name).find("position");
            if (!position) continue;
            const std::size_t buffer = buffer_called(name);
            if (position->is_dataset()) {
                fixed_sets.push_back(buffer);
                continue;
            }
            const std::vector<double> times = h5md_sequence(*position, "time");
            const std::vector<Moment> moments = moments_of(*position);
            for (std::size_t i = 0; i < moments.size(); ++i) {
                Frame& frame = frames[moments[i]];
                frame.buffers.push_back(buffer);
                if (i < times.size()) frame.time = times[i];
            }
        }
        if (frames.empty() && !fixed_sets.empty()) frames[{}] = {};
        for (auto& [moment, frame] : frames) {
            frame.step = moment.step;
            frame.buffers.insert(frame.buffers.end(), fixed_sets.begin(), fixed_sets.end());
            add_frame(frame);
            moments_.push_back(moment);
        }
    }

private:
    /// A step, and how many times the steps have started again before it, as they do after a restart.
    struct Moment {
        std::size_t restarts = 0;
        std::uint64_t step = 0;

        friend auto operator<=>(const Moment&, const Moment&) = default;
    };

    static std::vector<Moment> moments_of(const Hdf5Object& element) {
        std::vector<Moment> moments;
        for (const double step : h5md_sequence(element, "step")) {
            if (std::isnan(step) || step < 0 || step >= 0x1p63)
                throw Malformed(fmt::format("'{}' has the step {}", excerpt(element.path()), step));
            Moment next{moments.empty() ? 0 : moments.back().restarts, static_cast<std::uint64_t>(step)};
            if (!moments.empty() && next.step <= moments.back().step) ++next.restarts;
            moments.push_back(next);
        }
        return moments;
    }

    /// The dataset of an element, and the index along its first axis at which it has a frame.
    struct Values {
        Hdf5Object dataset;
        std::optional<std::size_t> index;

        [[nodiscard]] std::vector<double> numbers() const {
            return dataset.read_numbers(index ? std::optional(ArraySlice{0, *index}) : std::nullopt);
        }
    };

    /// Returns nothing if there is no such element, or it was not sampled in that frame.
    [[nodiscard]] std::optional<Values> values_of(const Hdf5Object& group, const std::string& name,
                                                  std::size_t frame) const {
        const std::optional<Hdf5Object> element = group.find(name);
        if (element && element->is_dataset()) return Values{*element};
        if (!element || !element->find("value")) return std::nullopt;
        const std::vector<Moment> own = moments_of(*element);
        const auto found = std::ranges::find(own, moments_[frame]);
        if (found == own.end()) return std::nullopt;
        return Values{element->at("value"), static_cast<std::size_t>(found - own.begin())};
    }

    /// Reads the box, whose edges are either their lengths or a matrix with one in each row.
    void read_box(const Hdf5Object& box, std::size_t frame, Table& table) const {
        const std::optional<Values> edges = values_of(box, "edges", frame);
        const std::vector<double> numbers = edges ? edges->numbers() : std::vector<double>();
        const std::size_t dimension = numbers.size() == 2 || numbers.size() == 4 ? 2 : 3;
        if (numbers.size() != dimension && numbers.size() != dimension * dimension) return;
        std::array<double, 12>& cell = table.cell.emplace();
        for (std::size_t i = 0; i < numbers.size(); ++i)
            cell.at(3 + (numbers.size() == dimension ? 4 * i : (3 * (i / dimension)) + (i % dimension))) =
                numbers[i];
    }

    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t buffer,
                                   const ReadOptions& options) const override {
        const Hdf5File opened(path());
        const Hdf5Object set = opened.root().at("particles").at(index_.buffers[buffer].name);
        const std::optional<Values> position = values_of(set, "position", frame);
        const std::vector<std::size_t> shape =
            position ? position->dataset.shape() : std::vector<std::size_t>();
        if (shape.size() < 2)
            throw Malformed(fmt::format("'{}' has no positions in frame {}", excerpt(set.path()), frame));
        ParticleColumns columns(shape[shape.size() - 2]);
        for (const std::string& name : set.members()) {
            if (const std::optional<Values> values = values_of(set, name, frame))
                columns.add_dataset(values->dataset, name == "position" ? "" : name, values->index);
        }
        Table table = columns.table(options.progress);
        if (const std::optional<Hdf5Object> box = set.find("box")) read_box(*box, frame, table);

        // Where the count changes, a row whose id is the dataset's fill value holds no particle.
        const std::optional<Values> ids = values_of(set, "id", frame);
        const std::optional<double> absent = ids ? ids->dataset.fill_value() : std::nullopt;
        const auto field = std::ranges::find(table.layout.fields, "id", &Field::name);
        if (!absent || field == table.layout.fields.end()) return table;
        std::vector<std::size_t> present;
        for (std::size_t row = 0; row < table.count; ++row) {
            if (detail::load_real(*field, table.row(row)) != *absent) present.push_back(row);
        }
        return with_rows(table, present);
    }

    std::vector<Moment> moments_;  ///< of each frame
};

}  // namespace

std::shared_ptr<Trajectory> open_h5md(const DataFile& file, const Hdf5Object& root) {
    const std::optional<Hdf5Object> particles = root.find("particles");
    return particles && root.find("h5md") ? std::make_shared<H5mdTrajectory>(file, *particles) : nullptr;
}

}  // namespace mote
