#include "config/file_options.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include <mote/core/error.hpp>

#include "common/quantities.hpp"
#include "common/standard_streams.hpp"
#include "common/timed_run.hpp"

namespace mote::app {
namespace {

constexpr std::uint64_t largest_number = 1'000'000'000'000'000;

}  // namespace

Progress progress_on_terminal(const char* activity) {
    if (isatty(STDERR_FILENO) == 0) return {};
    return [activity, stopwatch = Stopwatch(), shown = -1](double share) mutable {
        const auto percent = static_cast<int>(100 * share);
        if (stopwatch.milliseconds() < 500 || percent == std::exchange(shown, percent)) return;
        print_message("\r\033[K{}",
                      percent < 100 ? fmt::format("mote: {}, {}%; Ctrl+C cancels\r", activity, percent) : "");
    };
}

ReadOptions FileOptions::for_reading() const {
    if (!layout && (offset || shape || pitch))
        throw InputError("use --offset, --shape or --pitch", "they describe raw files, and need --layout");
    ReadOptions options{layout, position};
    if (offset) options.offset = parse_whole("the offset", *offset, 0, largest_number);
    if (pitch) options.pitch = parse_whole("the pitch", *pitch, 1, largest_number);
    for (std::size_t at = 0; shape && at <= shape->size();) {
        const std::size_t end = std::min(shape->find_first_of("xX,", at), shape->size());
        options.shape.push_back(
            parse_whole("a side of the shape", shape->substr(at, end - at), 1, largest_number));
        at = end + 1;
    }
    if (time_axis) options.time_axis = parse_whole("the time axis", *time_axis, 0, 31);
    options.main_buffer = buffer;
    options.is_transposed = transpose;
    options.progress = progress_on_terminal("reading");
    return options;
}

std::optional<std::uint64_t> FileOptions::step_number() const {
    return step ? std::optional(parse_whole("the step", *step, 0, largest_number)) : std::nullopt;
}

std::optional<std::int64_t> FileOptions::frame_number() const {
    if (!frame) return std::nullopt;
    if (step) throw InputError("use --frame and --step together", "each of them chooses the frame");
    const bool is_from_the_end = frame->starts_with('-');
    const auto distance = static_cast<std::int64_t>(
        parse_whole("the frame", frame->substr(is_from_the_end ? 1 : 0), 0, largest_number));
    return is_from_the_end ? -distance : distance;
}

}  // namespace mote::app
