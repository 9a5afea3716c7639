#include <algorithm>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/names.hpp>
#include <mote/inspect/filter.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/watch/condition.hpp>

namespace mote::watching {
namespace {

/// The address that filters are compiled against. Any will do, since `filter_for` replaces it with the real
/// one.
const std::byte placeholder{};

/// Describes a buffer for the filter's compiler. In one that holds velocities, x, y and z are vx, vy and vz
/// too, as they are in the viewer, so that `speed` has a meaning.
Elements operand_of(const std::string& name, const Layout& layout) {
    Elements elements{.name = name, .layout = layout, .data = &placeholder};
    for (const Field& field : layout.fields) {
        if ((field.name == "x" || field.name == "y" || field.name == "z") && names_velocities(name))
            elements.aliases.emplace_back(field).name = 'v' + field.name;
    }
    return elements;
}

}  // namespace

Condition::Condition(const std::string& name, const Layout& layout, std::optional<std::string_view> text) {
    const bool has_floats = std::ranges::any_of(layout.fields, detail::is_real, &Field::type);
    text_ = text.value_or(has_floats ? usual_condition : "");
    program_ = compile_filter(text_, {operand_of(name, layout)}).program;
}

std::optional<jobs::Count> Condition::filter_for(const std::byte* first, std::size_t stride) const {
    if (text_ == usual_condition) return std::nullopt;
    jobs::Count bound{program_};
    for (int at = 0; at < program_.length; ++at) {
        filter::Instruction& load = bound.program.code[at];
        if (!load.loads()) continue;
        load.operand +=
            reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(&placeholder);
        load.stride = static_cast<std::uint32_t>(stride);
        load.direct = (load.operand | stride) % detail::size_of(load.type) == 0;
    }
    return bound;
}

ConditionList::ConditionList(std::string_view text) {
    std::size_t start = 0;
    std::size_t after_colon = 0;
    char open_quote = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at == text.size() || (text[at] == ';' && open_quote == 0)) {
            add(text.substr(start, after_colon > start ? after_colon - start - 1 : 0),
                text.substr(after_colon, at - after_colon));
            start = after_colon = at + 1;
        } else if (open_quote != 0) {
            if (text[at] == open_quote) open_quote = 0;
        } else if (text[at] == '`' || text[at] == '\'' || text[at] == '"') {
            open_quote = text[at];
        } else if (text[at] == ':') {
            after_colon = at + 1;
        }
    }
}

void ConditionList::add(std::string_view name, std::string_view condition) {
    name = detail::trimmed(name);
    condition = detail::trimmed(condition);
    if (name.empty() && condition.empty()) return;
    if (name.size() > 2 && name.front() == name.back() && name.find_first_of("`'\"") == 0)
        name = name.substr(1, name.size() - 2);
    if (std::ranges::any_of(conditions_, [&](const auto& other) { return other.first == name; }))
        throw InputError("use two conditions for one name", "join them with ||");
    conditions_.emplace_back(name, detail::same_name(condition, "none") ? "" : condition);
}

std::optional<std::string_view> ConditionList::for_name(std::string_view name) const {
    std::optional<std::string_view> best;
    for (const auto& [aim, condition] : conditions_) {
        if (aim == name) return condition;
        if (aim.empty() ? !best : detail::same_name(aim, name)) best = condition;
    }
    return best;
}

std::vector<std::string> ConditionList::names() const {
    std::vector<std::string> all;
    for (const auto& [aim, condition] : conditions_) {
        if (!aim.empty()) all.push_back(aim);
    }
    return all;
}

}  // namespace mote::watching
