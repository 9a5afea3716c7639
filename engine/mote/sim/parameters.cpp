#include <fmt/core.h>

#include <cmath>
#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/sim/parameters.hpp>

namespace mote {
namespace {

using detail::trimmed;

std::pair<std::string_view, std::string_view> split_assignment(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw InputError(fmt::format("read '{}'", assignment), "write it as KEY=VALUE");
    return {trimmed(assignment.substr(0, equals)), trimmed(assignment.substr(equals + 1))};
}

std::string_view as_on_or_off(std::string_view text) {
    for (const auto& [on, off] : {std::pair{"true", "false"}, {"yes", "no"}, {"1", "0"}}) {
        if (detail::same_name(text, on)) return "on";
        if (detail::same_name(text, off)) return "off";
    }
    return text;
}

}  // namespace

Parameter Parameter::number(std::string name, double value, double min, double max, std::string help,
                            std::string applies_when) {
    return {std::move(name), std::move(help), value, min, max, {}, std::move(applies_when)};
}

Parameter Parameter::choice(std::string name, std::vector<std::string> choices, std::string help) {
    const auto last = static_cast<double>(choices.size() - 1);
    return {std::move(name), std::move(help), 0, 0, last, std::move(choices), {}};
}

Parameter Parameter::toggle(std::string name, bool on, std::string help) {
    return {std::move(name), std::move(help), on ? 1.0 : 0.0, 0, 1, {"off", "on"}, {}};
}

Parameter Parameter::start(std::vector<std::string> choices) {
    return choice("start", std::move(choices), "How the particles are first laid out.").restarting();
}

Parameter Parameter::restarting() && {
    restarts = true;
    return std::move(*this);
}

Parameter Parameter::whole_numbers() && {
    whole = true;
    return std::move(*this);
}

Parameter Parameter::only_if(std::string condition) && {
    applies_when = std::move(condition);
    return std::move(*this);
}

Parameter Parameter::by_mouse() && {
    set_by_mouse = true;
    return std::move(*this);
}

bool Parameter::is_toggle() const {
    return !choices.empty() && choices.front() == "off";
}

double Parameter::parse(std::string_view text) const {
    Parameters one({*this});
    one.assign(fmt::format("{}={}", name, text));
    return one.list().front().value;
}

std::size_t Parameters::index_of(std::string_view name) const {
    return detail::find_name("parameter", name, list_, &Parameter::name);
}

const std::string& Parameters::chosen(std::string_view name) const {
    const Parameter& parameter = list_[index_of(name)];
    return parameter.choices.at(static_cast<std::size_t>(parameter.value));
}

bool Parameters::applies(const Parameter& parameter) const {
    if (parameter.applies_when.empty()) return true;
    const auto [name, choice] = split_assignment(parameter.applies_when);
    return chosen(name) == choice;
}

std::vector<std::string> Parameters::assignments() const {
    std::vector<std::string> all;
    all.reserve(list_.size());
    for (const Parameter& parameter : list_)
        all.push_back(
            parameter.name + '=' +
            (parameter.choices.empty() ? fmt::format("{}", parameter.value) : chosen(parameter.name)));
    return all;
}

void Parameters::set(std::string_view name, double value) {
    Parameter& parameter = list_[index_of(name)];
    const bool in_range = value >= parameter.min && value <= parameter.max;  // false for NaN
    if (!in_range) {
        throw InputError(fmt::format("set {} to {}", parameter.name, value),
                         fmt::format("the valid range is {} to {}", parameter.min, parameter.max));
    }
    if (parameter.whole && value != std::floor(value)) {
        throw InputError(fmt::format("set {} to {}", parameter.name, value),
                         fmt::format("it takes a whole number from {} to {}", parameter.min, parameter.max));
    }
    parameter.value = value;
}

void Parameters::assign(std::string_view assignment) {
    auto [name, text] = split_assignment(assignment);
    const Parameter& parameter = list_[index_of(name)];
    if (!parameter.choices.empty()) {
        const std::string_view choice = parameter.is_toggle() ? as_on_or_off(text) : text;
        set(name, static_cast<double>(detail::find_name(parameter.name, choice, parameter.choices)));
        return;
    }
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    if (!detail::parses(text, value)) {
        throw InputError(fmt::format("set {} to '{}'", parameter.name, text),
                         fmt::format("it takes a number from {} to {}, with a decimal point", parameter.min,
                                     parameter.max));
    }
    set(name, value);
}

}  // namespace mote
