#include <algorithm>

#include <mote/inspect/evaluate.hpp>
#include <mote/viewer/fit.hpp>
#include <mote/viewer/set_expressions.hpp>

namespace mote {
namespace {

using Surveys = std::map<std::string, jobs::ValueSurvey>;

/// Narrows a box to the bulk of a sample along each axis on which a few points lie far from the rest. They
/// would otherwise shrink everything else to a dot.
DataBox without_outliers(DataBox box, const std::vector<jobs::Coordinates>& sample) {
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> values;
        for (const jobs::Coordinates& point : sample) {
            if (jobs::are_finite(point)) values.push_back(point[axis]);
        }
        const auto tail = std::ssize(values) / 50;
        if (tail == 0) continue;
        std::ranges::nth_element(values, values.begin() + tail);
        const double low = *(values.begin() + tail);
        std::ranges::nth_element(values, values.end() - 1 - tail);
        const double high = *(values.end() - 1 - tail);
        if (high > low && box.half_size()[axis] / 20 > (high / 2) - (low / 2)) {
            box.low[axis] = low;
            box.high[axis] = high;
        }
    }
    return box;
}

std::optional<DataBox> box_of(const MappedState& mapped, const Elements& rows, const PointSet& set,
                              const Expression& filter) {
    const std::size_t rows_per_sample = (rows.count / 100'003) + 1;
    Buffer<jobs::Coordinates> samples((rows.count + rows_per_sample - 1) / rows_per_sample,
                                      scratch_memory(mapped.source.memory()), uninitialized);
    jobs::PositionSurvey survey;
    for_each_chunk(mapped.runner, rows, {&filter}, [&](const Chunk& chunk) {
        const jobs::SurveyPositions job{vector_columns(rows, set.position).from(chunk.first), chunk.values[0],
                                        chunk.first, rows_per_sample, samples.view().data()};
        survey.merge(mapped.runner.total(job, rows.on_gpu, 0, chunk.count));
    });
    if (survey.count == 0) return std::nullopt;
    std::vector<jobs::Coordinates> sample(samples.size());
    mapped.runner.download(sample.data(), address_of(samples), samples.size_bytes(), rows.on_gpu);
    return without_outliers(
        {{survey.low[0], survey.low[1], survey.low[2]}, {survey.high[0], survey.high[1], survey.high[2]}},
        sample);
}

/// Calls `measure` for each visible set, with its buffers and its filter. An expression that does not compile
/// at this step is passed over, since the display reports it when it draws that step.
template <class Measure>
void for_each_set(const MappedState& mapped, const DataView& view, const Measure& measure) {
    for (const PointSet& set : mapped.source.point_sets()) {
        const auto settings = view.sets.find(set.name);
        if (view.map || settings == view.sets.end() || !settings->second.is_visible || !set.is_present)
            continue;
        try {
            const std::vector<Elements> operands = operands_of(mapped, set, view.table_filter);
            const std::string& filter = settings->second.filter;
            measure(set, settings->second, operands,
                    filter.empty() ? compile_table_filter(mapped, set, view.table_filter)
                                   : compile_condition(filter, operands));
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
        }
    }
}

/// The extent of one step.
struct StepExtent {
    std::optional<DataBox> box;
    double largest_radius = 0;
    std::size_t point_count = 0;

    void add(const DataBox& other) { box = box ? box->joined(other) : other; }
};

/// Takes the thickness out of a thin cell whose points all lie in one plane. Codes such as LAMMPS give even a
/// run in two dimensions a cell in three.
DataBox flattened_for(DataBox cell, const std::optional<DataBox>& points) {
    const bool is_thin = cell.half_size().z < 0.1 * cell.half_diagonal();
    if (is_thin && (!points || points->low.z == points->high.z))
        cell.low.z = cell.high.z = points ? points->low.z : (cell.low.z / 2) + (cell.high.z / 2);
    return cell;
}

StepExtent extent_of(const MappedState& mapped, const DataView& view) {
    StepExtent extent{.point_count = mapped.source.point_count()};
    bool is_filtered = false;
    for_each_set(mapped, view,
                 [&](const PointSet& set, const SetSettings& settings, const std::vector<Elements>& operands,
                     const Expression& filter) {
                     is_filtered = is_filtered || filter.type != Expression::Type::none;
                     if (const std::optional<DataBox> box = box_of(mapped, operands.front(), set, filter))
                         extent.add(*box);
                     if (settings.radius.empty()) return;
                     const Expression radius = compile_expression(settings.radius, operands);
                     extent.largest_radius =
                         std::max(extent.largest_radius,
                                  survey_values(mapped.runner, operands.front(), radius, filter).greatest);
                 });
    if (const auto cell = mapped.source.cell(); cell && view.shows_cell && !is_filtered)
        extent.add(flattened_for(cell->bounds(), extent.box));
    return extent;
}

/// Surveys each value that the view needs and that `is_wanted`.
template <class IsWanted>
Surveys surveys_of(const MappedState& mapped, const DataView& view, const IsWanted& is_wanted) {
    Surveys surveys;
    for_each_set(mapped, view,
                 [&](const PointSet& /*set*/, const SetSettings& settings,
                     const std::vector<Elements>& operands, const Expression& filter) {
                     const auto add = [&](const std::string& key, const std::string& text) {
                         surveys[key].merge(survey_values(mapped.runner, operands.front(),
                                                          compile_expression(text, operands), filter));
                     };
                     const std::string& colour = settings.colour.expression;
                     if (!colour.empty() && !parse_hex_colour(colour) && is_wanted(colour))
                         add(colour, colour);
                     if (const std::string key = Fit::key_of_arrows(settings);
                         !settings.arrows.empty() && is_wanted(key))
                         add(key, vector_length(settings.arrows, operands));
                 });
    if (view.map && is_wanted(Fit::key_of(*view.map))) {
        try {
            const ArrayValues array = array_values(mapped, *view.map);
            surveys[Fit::key_of(*view.map)] = survey_values(mapped.runner, array.cells, array.value);
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): as for a set
        }
    }
    return surveys;
}

/// Calls `measure` for a sample of the source's steps, or for the present one if that is wanted or is all
/// there is.
void for_each_step(const MappedState& mapped, Fit::Steps steps,
                   const std::function<void(const MappedState&)>& measure) {
    bool has_visited = false;
    JobRunner runner;
    if (steps == Fit::Steps::all) {
        mapped.source.visit_sample_of_steps([&](const Source& other) {
            measure({other, runner, {}});
            has_visited = true;
        });
    }
    if (!has_visited) measure(mapped);
}

/// Removes the steps that are more than `factor` times as large as the median one. A run that blows up at its
/// end would otherwise leave nothing to see of the steps before.
template <class Item, class SizeOf>
void drop_blown_up(std::vector<Item>& steps, double factor, const SizeOf& size_of) {
    std::ranges::sort(steps, {}, size_of);
    const double median = steps.empty() ? 0 : size_of(steps[steps.size() / 2]);
    if (median > 0) std::erase_if(steps, [&](const Item& step) { return size_of(step) / factor > median; });
}

/// Whether the values with that key are shown on a logarithmic scale, which has room for any growth.
bool is_logarithmic(const DataView& view, const std::string& key) {
    if (view.map) return view.map->colour.scale == Scale::log;
    return std::ranges::any_of(view.sets, [&](const auto& set) {
        return set.second.colour.expression == key && set.second.colour.scale == Scale::log;
    });
}

void merge_into(Surveys& all, const std::vector<Surveys>& steps, const DataView& view) {
    std::map<std::string, std::vector<jobs::ValueSurvey>> by_key;
    for (const Surveys& step : steps) {
        for (const auto& [key, survey] : step) by_key[key].push_back(survey);
    }
    for (auto& [key, surveys] : by_key) {
        drop_blown_up(surveys, is_logarithmic(view, key) ? HUGE_VAL : 1000,
                      [](const jobs::ValueSurvey& each) {
                          return std::max((each.greatest / 2) - (each.least / 2), 0.0);
                      });
        for (const jobs::ValueSurvey& survey : surveys) all[key].merge(survey);
    }
}

Framing framing_of_scene(const Appearance& appearance) {
    const auto wide = [](Vec3 v) { return glm::dvec3(v.x, v.y, v.z); };
    if (const auto& spheres = appearance.sphere_style)
        return {{wide(spheres->box.low), wide(spheres->box.high)}};
    const glm::dvec3 half(0.6 * appearance.radius);
    return {{wide(appearance.centre) - half, wide(appearance.centre) + half}};
}

}  // namespace

Fit Fit::of(const MappedState& mapped, const DataView& view, Steps steps) {
    const bool is_scene = mapped.source.has_own_appearance();
    std::vector<StepExtent> extents;
    std::vector<Surveys> surveys;
    for_each_step(mapped, steps, [&](const MappedState& step) {
        DataView points = view;
        points.map.reset();  // the points may be shown later
        if (!is_scene) extents.push_back(extent_of(step, points));
        surveys.push_back(surveys_of(step, view, [](const std::string&) { return true; }));
    });

    StepExtent whole{.point_count = is_scene ? mapped.source.point_count() : 0};
    drop_blown_up(extents, 50,
                  [](const StepExtent& extent) { return extent.box.value_or(DataBox{}).half_diagonal(); });
    for (const StepExtent& extent : extents) {
        if (extent.box) whole.add(*extent.box);
        whole.largest_radius = std::max(whole.largest_radius, extent.largest_radius);
        whole.point_count = std::max(whole.point_count, extent.point_count);
    }

    Fit fit{.point_count = whole.point_count, .steps = steps};
    if (is_scene) fit.framing = framing_of_scene(mapped.source.appearance());
    if (whole.box) {
        const double size = whole.box->half_diagonal();
        fit.framing = Framing::around(*whole.box,
                                      size > 0 ? std::min(whole.largest_radius, size) : whole.largest_radius);
    }
    merge_into(fit.values, surveys, view);
    return fit;
}

void Fit::complete(const MappedState& mapped, const DataView& view, bool reads_other_steps) {
    const auto is_missing = [&](const std::string& key) { return !values.contains(key); };
    const auto is_lacking = [&](const std::string& key) {
        return is_missing(key) || values[key].least >= values[key].greatest;
    };
    const Surveys present = surveys_of(mapped, view, is_lacking);
    std::vector<Surveys> surveys;
    if (reads_other_steps &&
        std::ranges::any_of(present, [&](const auto& entry) { return is_missing(entry.first); }))
        for_each_step(mapped, steps, [&](const MappedState& step) {
            surveys.push_back(surveys_of(step, view, is_missing));
        });
    merge_into(values, surveys, view);
    for (const auto& [key, survey] : present) {
        if (is_lacking(key)) values[key].merge(survey);
    }
}

void Fit::widen(const MappedState& mapped, const DataView& view) {
    for (const auto& [key, survey] : surveys_of(mapped, view, [](const std::string&) { return true; }))
        values[key].merge(survey);
}

}  // namespace mote
