#include "python/received_sets.hpp"

#include <mote/io/buffer_names.hpp>

namespace mote::app {
namespace {

/// Returns the name under which Python sends a field of a set.
std::string buffer_name(const std::string& set, const std::string& field) {
    return set + '/' + field;
}

std::vector<std::string> identities_of(std::optional<int> device) {
    if (!device) return {};
    return {watching::gpu_identities().at(static_cast<std::size_t>(*device))};
}

/// Returns a table over the same rows, in which the first fields form a vector if there are several.
std::shared_ptr<const Table> with_vector(const std::string& name, const Table& received) {
    Table table{.name = name, .layout = received.layout, .count = received.count, .shared = received.shared};
    if (table.layout.fields.size() > 1) table.position = table.layout.fields;
    table.position.resize(std::min<std::size_t>(table.position.size(), 3));
    return std::make_shared<const Table>(std::move(table));
}

/// Returns a table over the same rows, whose numbers stand for these words.
std::shared_ptr<const Table> with_words(const Table& received, const std::vector<std::string>& words) {
    Categories categories{.are_words = false};
    for (const std::string& word : words) categories.names.emplace(categories.names.size(), word);
    Table table{
        .name = received.name, .layout = received.layout, .count = received.count, .shared = received.shared};
    table.categories[0] = std::make_shared<const Categories>(std::move(categories));
    return std::make_shared<const Table>(std::move(table));
}

/// Adds a buffer to a set. One that is called `colour` or `id` may have that role.
void add_field(PointSet& set, const std::string& field, std::size_t buffer, const Table& table) {
    const Scalar type = table.layout.fields.front().type;
    if (field == "colour" && table.position.size() == 3)
        set.colour = {table.position, 0, type == Scalar::u8 ? 1.0 / 255 : 1, set.buffers.size()};
    if (names_ids(field) && table.position.empty() && !detail::is_real(type)) set.ids = {buffer, 0};
    set.buffers.push_back(buffer);
}

}  // namespace

ReceivedSets::ReceivedSets(watching::Descriptor socket, std::optional<int> device)
    : connection_({}, std::move(socket), identities_of(device)) {}

void ReceivedSets::ask() {
    if (!connection_.is_asked) connection_.ask({});
}

bool ReceivedSets::take_message() {
    std::optional<watching::Received> received = watching::receive_message(connection_.socket());
    if (!received) return false;
    if (const auto* sets = std::get_if<watching::message::Sets>(&received->message)) sets_ = *sets;
    if (const auto step = connection_.take(std::move(*received))) {
        for (const Series::LiveStep::Buffer& buffer : step->buffers)
            tables_[buffer.name] = with_vector(buffer.name, *buffer.table);
        put_together();
        update_number_ = step->about.step;
    }
    if (connection_.status.is_refused) throw Error("get the newest values", connection_.status.problem);
    return true;
}

void ReceivedSets::put_together() {
    LoadedStep loaded;
    const auto add_buffer = [&](const std::string& name, const std::string& short_name) -> const Table& {
        return loaded.buffers
            .emplace_back(
                LoadedBuffer{.name = name, .now = {.table = tables_.at(name)}, .short_name = short_name})
            .table();
    };
    for (const auto& [name, fields, words] : sets_.sets) {
        for (const auto& [field, list] : words) {
            std::shared_ptr<const Table>& table = tables_.at(buffer_name(name, field));
            if (table->categories.empty()) table = with_words(*table, list);
        }
        PointSet set{.name = name, .buffers = {loaded.buffers.size()}};
        const Table& points = add_buffer(name, "");
        set.position = points.position;
        set.count = points.count;
        for (const std::string& field : fields) {
            const Table& values = add_buffer(buffer_name(name, field), field);
            add_field(set, field, loaded.buffers.size() - 1, values);
        }
        loaded.sets.push_back(std::move(set));
    }
    std::erase_if(tables_, [&](const auto& entry) {
        return std::ranges::count(loaded.buffers, entry.first, &LoadedBuffer::name) == 0;
    });
    newest_ = std::make_shared<const LoadedStep>(std::move(loaded));
}

}  // namespace mote::app
