#include <mote/inspect/evaluate.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/viewer/arrows.hpp>
#include <mote/viewer/painting.hpp>
#include <mote/viewer/set_expressions.hpp>

namespace mote {
namespace {

using Colouring = jobs::PaintPoints::Colouring;

/// Sets up and runs the job that paints one set.
class Painter {
public:
    Painter(const MappedState& mapped, std::size_t set, const PaintSettings& all)
        : mapped_(mapped),
          number_(set),
          set_(mapped.source.point_sets()[set]),
          all_(all),
          settings_(all.view.sets.at(set_.name)),
          operands_(operands_of(mapped, set_, all.view.table_filter)) {}

    PaintedSet paint(Vec4* points) {
        attempt([&] { filter_ = compile_condition(settings_.filter, operands_); });
        attempt([&] { table_filter_ = compile_table_filter(mapped_, set_, all_.view.table_filter); });
        attempt([&] { choose_radius(); });
        attempt([&] { choose_asked_colour(); });
        if (!result_.legend && !result_.plain_colour) choose_usual_colour();
        place();
        note_stale_buffers();
        if (result_.legend) job_.map = result_.legend->map;
        if (job_.colouring == Colouring::plain)
            job_.map.stops[0] = result_.plain_colour.value_or(ColourMap::off_scale());
        result_.is_recoloured = job_.colouring != Colouring::unchanged;

        const Elements colour_rows = mapped_.elements(set_.buffers.at(set_.colour.buffer));
        for_each_chunk(
            mapped_.runner, rows(), {&filter_, &table_filter_, &value_, &radius_}, [&](const Chunk& chunk) {
                job_.position = vector_columns(rows(), set_.position).from(chunk.first);
                job_.channels = vector_columns(colour_rows, set_.colour.channels).from(chunk.first);
                job_.filters = {{chunk.values[0], chunk.values[1]}};
                job_.value = chunk.values[2];
                job_.radius = chunk.values[3];
                job_.points = points + chunk.first;
                result_.totals.merge(mapped_.runner.total(job_, rows().on_gpu, 0, chunk.count));
            });
        if (!settings_.arrows.empty() && set_.count > 0)
            attempt(
                [&] { result_.arrows = sample_arrows(mapped_, operands_, settings_.arrows, points, all_); });
        return std::move(result_);
    }

private:
    [[nodiscard]] const Elements& rows() const { return operands_.front(); }

    /// Runs one part of the setup. A folder's step may lack a field, and its points are then drawn without
    /// it.
    void attempt(const std::function<void()>& part) try { part(); } catch (const InputError& error) {
        result_.problem = error.summary();
    }

    void note_stale_buffers() {
        std::vector<std::size_t> used{0};
        for (const Expression* each : {&filter_, &value_, &radius_})
            used.insert(used.end(), each->sources.begin(), each->sources.end());
        for (const std::size_t source : used) {
            const std::string& name = operands_[source].name;
            if (std::ranges::find(mapped_.source.buffers(), name, &NamedBuffer::name)->is_stale)
                result_.stale_buffers.insert(name);
        }
    }

    void place() {
        const Framing& framing = all_.fit.framing;
        job_.reach = framing.reach;
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_clipped = all_.view.slab && all_.view.slab->axis == axis;
            job_.origin[axis] = framing.origin[axis];
            job_.clip_low[axis] = is_clipped ? all_.view.slab->low : -HUGE_VAL;
            job_.clip_high[axis] = is_clipped ? all_.view.slab->high : HUGE_VAL;
        }
    }

    void choose_radius() {
        if (settings_.radius.empty() || !all_.draws_spheres) return;
        const Expression radius = compile_expression(settings_.radius, operands_);
        const jobs::ValueSurvey survey = survey_values(mapped_.runner, rows(), radius, filter_);
        // One huge sphere would hide the rest, and leave them no precision.
        job_.largest_radius = std::clamp(survey.greatest, 0.0,
                                         2 * all_.fit.framing.box.half_diagonal() + all_.fit.framing.reach);
        result_.largest_radius = static_cast<float>(job_.largest_radius / all_.fit.framing.reach);
        result_.has_radii = survey.least < survey.greatest && job_.largest_radius > 0;
        if (result_.has_radii) radius_ = radius;
        if (survey.greatest <= 0 && survey.least <= survey.greatest)
            throw InputError("use the radius '" + settings_.radius + '\'', "it is nowhere above zero");
    }

    void colour_by(const Expression& value, const std::string& name, const jobs::ValueSurvey& survey,
                   const Palette& palette) {
        value_ = value;
        job_.colouring = Colouring::mapped;
        const Categories* categories = categories_of(value.field);
        ColourSettings settings = settings_.colour;
        if (categories != nullptr && !settings.scale) settings.scale = Scale::categories;
        result_.legend = Legend::of(name, settings, value.type, survey, all_.palette.value_or(palette));
        if (categories != nullptr) result_.legend->category_names = categories->names;
    }

    [[nodiscard]] const Categories* categories_of(const Column& column) const {
        for (const Elements& buffer : operands_) {
            for (const auto& [offset, categories] : buffer.categories) {
                if (column.exists() && buffer.data != nullptr && column.first == buffer.data + offset)
                    return categories.get();
            }
        }
        return nullptr;
    }

    /// Colours the points by their first field that has a few named categories. Returns false if there is
    /// none.
    bool colour_by_kind() {
        const Elements& points = operands_.front();
        for (const Field& field : points.layout.fields) {
            const Categories* categories = points.categories_of(field);
            if (categories == nullptr || categories->names.size() < 2 ||
                categories->names.size() > max_categories || !names_categories(field.name))
                continue;
            jobs::ValueSurvey survey{0, 1, 1};
            for (const auto& entry : categories->names)
                survey.distinct[survey.distinct_count++] = static_cast<double>(entry.first);
            colour_by(Expression::of_field(points.column(field)), field.name, survey, measuring_palette);
            return true;
        }
        return false;
    }

    void choose_asked_colour() {
        const std::string& text = settings_.colour.expression;
        if (const std::optional<Vec3> colour = parse_hex_colour(text)) {
            result_.plain_colour = {colour->x * colour->x, colour->y * colour->y, colour->z * colour->z};
        } else if (!text.empty()) {
            const auto found = all_.fit.values.find(text);
            const jobs::ValueSurvey survey =
                found != all_.fit.values.end() ? found->second : jobs::ValueSurvey{};
            // If this step lacks a field, the points are grey, and the legend stays so that a video does not
            // jump.
            result_.legend = Legend::of(text, settings_.colour, Expression::Type::real, survey,
                                        all_.palette.value_or(measuring_palette));
            colour_by(compile_expression(text, operands_), text, survey, measuring_palette);
        }
    }

    static jobs::ValueSurvey survey_of_range(double low, double high) {
        return {low, high, low > 0 ? low : high / 1000, max_categories + 1};
    }

    void choose_usual_colour() {
        const Source& source = mapped_.source;
        if (source.has_own_appearance()) {
            const Appearance& appearance = source.appearance();
            value_ = Expression::of_field(rows().column({"", Scalar::f32, offsetof(Vec4, w)}));
            job_.colouring = Colouring::unchanged;
            // A radius shares its bits with a colour, so that colour must be worked out here.
            if (result_.has_radii)
                colour_by(value_, label_of(rows().layout.fields.back()),
                          survey_of_range(appearance.lowest_value, appearance.highest_value),
                          appearance.palette);
        } else if (!set_.colour.channels.empty()) {
            job_.colouring = Colouring::channels;
            job_.channel_offset = set_.colour.offset;
            job_.channel_factor = set_.colour.factor;
        } else if (source.point_sets().size() > 1) {
            // Beside a set that is coloured by its values, only grey cannot be mistaken for one of them.
            const bool has_values_beside =
                !all_.fit.values.empty() && std::ranges::any_of(all_.view.sets, [&](const auto& other) {
                    return other.second.is_visible &&
                           all_.fit.values.contains(other.second.colour.expression);
                });
            result_.plain_colour =
                has_values_beside ? Vec3{0.45F, 0.45F, 0.47F} : category_colour(static_cast<int>(number_));
        } else if (!colour_by_kind()) {
            colour_by_height();
        }
    }

    void colour_by_height() {
        const Framing& framing = all_.fit.framing;
        const int axis = all_.up == 2 && (framing.is_flat() || set_.position.size() < 3) ? 1 : all_.up;
        const Field& field = set_.position.at(static_cast<std::size_t>(axis));
        colour_by(Expression::of_field(rows().column(field)), label_of(field),
                  survey_of_range(framing.box.low[axis], framing.box.high[axis]), measuring_palette);
    }

    const MappedState& mapped_;
    std::size_t number_;
    const PointSet& set_;
    const PaintSettings& all_;
    const SetSettings& settings_;
    std::vector<Elements> operands_;

    Expression filter_, table_filter_, value_, radius_;
    jobs::PaintPoints job_{};
    PaintedSet result_;
};

}  // namespace

bool needs_painting(const Source& source, const PointSet& set, const DataView& view) {
    const SetSettings& settings = view.sets.at(set.name);
    return !source.has_own_appearance() || view.slab || !view.table_filter.text.empty() ||
           !settings.filter.empty() || !settings.colour.expression.empty() || !settings.radius.empty() ||
           !settings.arrows.empty();
}

PaintedSet paint(const MappedState& mapped, std::size_t set, const PaintSettings& settings, Vec4* points) {
    return Painter(mapped, set, settings).paint(points);
}

}  // namespace mote
