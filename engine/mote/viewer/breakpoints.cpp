#include <fmt/core.h>

#include <mote/inspect/index_text.hpp>
#include <mote/inspect/matches.hpp>
#include <mote/memory/detail/transfer.hpp>
#include <mote/viewer/breakpoints.hpp>

namespace mote {
namespace {

/// The pattern that marks unwritten memory. As a float it is a NaN that no arithmetic makes, and as an id it
/// is more than any scene has.
constexpr std::uint32_t poison = 0x7fa5dead;

struct BreakCondition {
    Filter filter;
    std::vector<std::string> buffers;
};

BreakCondition compile_break(const std::string& text, const MappedState& mapped) {
    std::vector<Elements> operands = mapped.joined(0);
    const auto is_primary = [&](const Elements& source) {
        return std::ranges::find(mapped.source.buffers(), source.name, &NamedBuffer::name)->is_primary();
    };
    const auto starred =
        static_cast<std::size_t>(std::ranges::find_if_not(operands, is_primary) - operands.begin());
    BreakCondition condition{compile_filter(text, operands, starred), {}};
    for (const Elements& source : operands) condition.buffers.push_back(source.name);
    return condition;
}

/// Finds the elements, of `count` from `first`, in which any 32-bit word has that relation to the poison.
Matches find_words(const MappedState& mapped, Elements elements, const char* relation, std::size_t first,
                   std::size_t count) {
    elements.layout.fields.clear();
    elements.count = first + count;
    std::string text;
    for (std::size_t offset = 0; offset + sizeof poison <= elements.layout.stride; offset += sizeof poison) {
        elements.layout.fields.push_back({fmt::format("word{}", offset), Scalar::u32, offset});
        text += fmt::format("{}word{} {} {}", offset == 0 ? "" : " || ", offset, relation, poison);
    }
    return {mapped.runner, compile_filter(text, {elements}), first};
}

}  // namespace

const char* Stop::reason_name() const {
    constexpr std::array names{"condition", "never_written", "overrun"};
    return names.at(static_cast<std::size_t>(reason));
}

std::string Stop::sentence() const {
    const std::string others = count > 1 ? fmt::format(" and {} more", count - 1) : "";
    if (reason == Reason::condition)
        return fmt::format("'{}' holds at step {}, in {}, for element {}{}", condition, step, buffer,
                           index_text(index, shape), others);
    if (reason == Reason::never_written)
        return fmt::format("step {} never wrote element {} of {}{}", step, index, buffer,
                           count > 1 ? fmt::format(", nor {} more", count - 1) : "");
    return fmt::format("step {} wrote past the end of {}, to element {}{}", step, buffer, index, others);
}

void Breakpoints::set_condition(const std::string& condition, const MappedState& mapped) {
    condition_ = compile_break(condition, mapped).filter.program.length > 0 ? condition : "";
}

void Breakpoints::before_step(const MappedState& mapped) const {
    if (!is_checking_) return;
    for (const std::size_t number : mapped.state_buffers()) {
        const AnyBuffer& buffer = *mapped.source.buffers()[number].buffer;
        detail::fill(mapped.address(buffer, Side::write), &poison,
                     (buffer.size() + guard_elements) * buffer.element_size() / sizeof poison, sizeof poison,
                     buffer.memory().uses_cuda(), mapped.stream, Caller::here());
    }
}

std::optional<Stop> Breakpoints::after_step(const MappedState& mapped) const {
    for (const std::size_t number : is_checking_ ? mapped.state_buffers() : std::vector<std::size_t>()) {
        const Elements written = mapped.elements(number);
        if (const Matches found = find_words(mapped, written, "!=", written.count, guard_elements);
            found.count() > 0)
            return Stop{Stop::Reason::overrun, mapped.source.step_number(),
                        written.name,          found.first(),
                        found.count(),         {}};
        if (const Matches found = find_words(mapped, written, "==", 0, written.count); found.count() > 0)
            return Stop{Stop::Reason::never_written,
                        mapped.source.step_number(),
                        written.name,
                        found.first(),
                        found.count(),
                        {}};
    }
    return test_condition(mapped);
}

std::optional<Stop> Breakpoints::test_condition(const MappedState& mapped) const {
    if (condition_.empty()) return std::nullopt;
    const BreakCondition condition = compile_break(condition_, mapped);
    const Matches found(mapped.runner, condition.filter);
    if (found.count() == 0) return std::nullopt;
    std::string buffer = condition.buffers[condition.filter.first_source];
    if (condition.filter.has_star &&
        mapped.source.set_of(0) == 0) {  // name the buffer that has the bad value
        const Selection culprit = Selection::at(mapped, {found.first()});
        if (const auto bad = std::ranges::find_if(culprit.values, &Selection::Value::is_bad);
            bad != culprit.values.end())
            buffer = bad->buffer;
    }
    return Stop{Stop::Reason::condition,
                mapped.source.step_number(),
                buffer,
                found.first(),
                found.count(),
                condition_};
}

}  // namespace mote
