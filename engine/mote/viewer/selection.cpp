#include <mote/core/detail/fields.hpp>
#include <mote/inspect/matches.hpp>
#include <mote/viewer/selection.hpp>

namespace mote {
namespace {

std::size_t row_of_id(const MappedState& mapped, const PointSet& set, std::uint64_t id, Side side) {
    if (!set.ids) return id < set.count ? id : no_index;
    Elements ids = mapped.elements(set.ids->buffer, side);
    Field field = ids.layout.fields.at(set.ids->field);
    field.name = "id";
    ids.layout.fields = {field};
    const std::string number =
        field.type == Scalar::u64 ? std::to_string(id) : std::to_string(static_cast<std::int64_t>(id));
    return Matches(mapped.runner, compile_filter("id == " + number, {ids})).first();
}

glm::dvec3 position_at(const MappedState& mapped, const PointSet& set, std::size_t index, Side side) {
    if (index == no_index) return glm::dvec3(NAN);
    const std::vector<std::byte> row =
        mapped.runner.rows(mapped.elements(set.buffers.front(), side), index, 1);
    glm::dvec3 position(0);
    for (std::size_t axis = 0; axis < set.position.size(); ++axis)
        position[static_cast<int>(axis)] = detail::load_real(set.position[axis], row.data());
    return position;
}

void add_values(const MappedState& mapped, std::size_t buffer, Selection& selection) {
    const NamedBuffer& named = mapped.source.buffers()[buffer];
    const std::vector<std::byte> now = mapped.runner.rows(mapped.elements(buffer), selection.index, 1);
    std::vector<std::byte> before;
    // The row of a step ago was found among the ids of one step, and says nothing about any other.
    const std::optional<PointSet::IdField>& ids = mapped.source.point_sets()[selection.set].ids;
    const std::optional<SideSteps>& id_steps = mapped.source.buffers()[ids ? ids->buffer : buffer].steps;
    const bool has_known_row = !id_steps || id_steps == named.steps || id_steps->write == id_steps->read;
    if (selection.index_before != no_index && has_known_row &&
        named.buffer->buffering() == Buffering::ping_pong)
        before = mapped.runner.rows(mapped.elements(buffer, Side::write), selection.index_before, 1);
    const Elements rows = mapped.elements(buffer);
    for (const Field& field : named.layout.fields) {
        const double number = detail::load_real(field, now.data());
        selection.values.push_back({named.name, label_of(field),
                                    before.empty() ? "" : rows.text_of(field, before.data()),
                                    rows.text_of(field, now.data()), number, !std::isfinite(number)});
    }
}

}  // namespace

Selection Selection::at(const MappedState& mapped, PointRef point, Side side) {
    const std::optional<PointSet::IdField> id_field = mapped.source.point_sets().at(point.set).ids;
    if (!id_field) return of_id(mapped, point.set, point.index);
    const Elements ids = mapped.elements(id_field->buffer, side);
    const Field& field = ids.layout.fields.at(id_field->field);
    const std::vector<std::byte> row = mapped.runner.rows(ids, point.index, 1);
    // Text files hold their ids as doubles.
    const std::uint64_t id =
        detail::is_real(field.type)
            ? static_cast<std::uint64_t>(std::llround(detail::load_real(field, row.data())))
            : detail::load_word(field.type, &row[field.offset]);
    return side == Side::read ? in_row(mapped, point.set, id, point.index) : of_id(mapped, point.set, id);
}

Selection Selection::of_id(const MappedState& mapped, std::size_t set, std::uint64_t id) {
    const PointSet& points = mapped.source.point_sets().at(set);
    return in_row(mapped, set, id, row_of_id(mapped, points, id, Side::read));
}

Selection Selection::in_row(const MappedState& mapped, std::size_t set, std::uint64_t id, std::size_t index) {
    const PointSet& points = mapped.source.point_sets().at(set);
    Selection selection{set, id, index};
    if (selection.index == no_index) return selection;
    if (mapped.source.has_previous_step())
        selection.index_before = row_of_id(mapped, points, id, Side::write);
    selection.position = position_at(mapped, points, selection.index, Side::read);
    if (!std::isfinite(selection.position.x + selection.position.y + selection.position.z))
        selection.position = position_at(mapped, points, selection.index_before, Side::write);
    for (const std::size_t buffer : points.buffers) {
        if (mapped.source.buffers()[buffer].is_primary()) add_values(mapped, buffer, selection);
    }
    return selection;
}

}  // namespace mote
