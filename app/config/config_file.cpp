// CLI11's reader is not used: it gives no line numbers, splits values at commas and spaces, and changes its
// rules from one release to the next, where a saved file must keep its meaning.
#include "config/config_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include <mote/core/detail/names.hpp>
#include <mote/render/view_settings.hpp>
#include <mote/sim/scene.hpp>

#include "common/quantities.hpp"
#include "common/small_text_file.hpp"

namespace mote::app {
namespace {

using detail::same_name;
using detail::trimmed;
constexpr std::size_t npos = std::string_view::npos;

constexpr std::array<std::pair<std::string_view, RunOptions::Text RunOptions::*>, 24> text_options{{
    {"scene", &RunOptions::scene},
    {"count", &RunOptions::count},
    {"mode", &RunOptions::mode},
    {"renderer", &RunOptions::renderer},
    {"seed", &RunOptions::seed},
    {"preset", &RunOptions::preset},
    {"from", &RunOptions::from},
    {"field", &RunOptions::field},
    {"substeps", &RunOptions::substeps},
    {"block-size", &RunOptions::block_size},
    {"steps", &RunOptions::steps},
    {"size", &RunOptions::size},
    {"screenshot", &RunOptions::screenshot},
    {"save", &RunOptions::save},
    {"resume", &RunOptions::resume},
    {"break", &RunOptions::condition},
    {"history", &RunOptions::history},
    {"kernel", &RunOptions::kernel},
    {"fault", &RunOptions::fault},
    {"style", &RunOptions::style},
    {"trails", &RunOptions::trails},
    {"palette", &RunOptions::palette},
    {"video", &RunOptions::video},
    {"screenshot-size", &RunOptions::screenshot_size},
}};

constexpr std::array<std::pair<std::string_view, FileOptions::Text FileOptions::*>, 9> file_options{{
    {"layout", &FileOptions::layout},
    {"position", &FileOptions::position},
    {"offset", &FileOptions::offset},
    {"shape", &FileOptions::shape},
    {"pitch", &FileOptions::pitch},
    {"buffer", &FileOptions::buffer},
    {"step", &FileOptions::step},
    {"frame", &FileOptions::frame},
    {"time-axis", &FileOptions::time_axis},
}};

constexpr std::array<std::pair<std::string_view, bool RunOptions::*>, 4> switches{{
    {"write-combined", &RunOptions::write_combined},
    {"headless", &RunOptions::headless},
    {"json", &RunOptions::json},
    {"check", &RunOptions::check},
}};

bool is_quote(char letter) {
    return letter == '"' || letter == '\'';
}

/// Strips a line's comment, which starts with # or ; at the start of a word, outside quotes.
std::string_view without_comment(std::string_view line) {
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool starts_word = i == 0 || std::string_view(" \t").find(line[i - 1]) != npos;
        if (starts_word && (line[i] == '#' || line[i] == ';')) return trimmed(line.substr(0, i));
        if (const std::size_t closing = line.find(line[i], i + 1); is_quote(line[i]) && closing != npos)
            i = closing;
    }
    return trimmed(line);
}

std::string_view unquoted(std::string_view text) {
    text = trimmed(text);
    const bool quoted = text.size() >= 2 && is_quote(text.front()) && text.back() == text.front();
    return quoted ? text.substr(1, text.size() - 2) : text;
}

std::pair<std::string_view, std::string_view> key_and_value(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of("- "), line.size()));
    const std::size_t key_end = std::min(line.find_first_of("=: \t"), line.size());
    std::string_view value = trimmed(line.substr(key_end));
    if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
    const std::string_view key = line.substr(0, key_end);
    return {same_name(key, "n") ? "count" : key, unquoted(value)};
}

/// Checks a value as far as is possible without the other options, so that the error can name its line.
void require_readable(std::string_view name, std::string_view value) {
    if (value.empty()) throw InputError(fmt::format("set {}", name), "it has no value");
    if (name == "scene") scene_type(value);
    if (name == "size" || name == "screenshot-size") parse_extent(value);
    if (name == "style") detail::find_name("style", value, style_names);
    if (name == "palette") detail::find_name("palette", value, even_palettes, &NamedPalette::name);
    if (name == "trails") parse_trails(value);
    if (name == "history") parse_bytes(value);
    for (const std::string_view number : {"count", "seed", "substeps", "block-size", "steps"}) {
        if (name == number) parse_whole(name, value, 0, max_particles);
    }
}

/// Parses a config file line by line, into options and scene parameters.
class Reader {
public:
    explicit Reader(bool has_kernel) : has_kernel_(has_kernel) {}

    void read_line(std::string_view line, std::string place) {
        place_ = std::move(place);
        if (line == "---") return;
        if (line.starts_with('[') && line.ends_with(']')) {
            read_heading(trimmed(line.substr(1, line.size() - 2)));
            return;
        }
        const auto [key, value] = key_and_value(line);
        if (same_name(key, "set")) {
            read_list(value);
        } else {
            read_setting(key, value, line.ends_with(key) && value.empty());
        }
    }

    RunOptions options;
    std::vector<ConfigParameter> parameters;

private:
    void read_heading(std::string_view name) {
        for (const std::string_view harmless : {"mote", "run", "set", "parameters"}) {
            if (same_name(name, harmless)) return;
        }
        read_setting("scene", scene_type(name).name);
    }

    /// Reads the value of `set`, which is one assignment or a list such as ["a=1", "b=2"].
    void read_list(std::string_view list) {
        const bool bracketed = list.starts_with('[') && list.ends_with(']');
        if (bracketed) list = list.substr(1, list.size() - 2);
        while (!trimmed(list).empty()) {
            const std::size_t end = bracketed ? std::min(list.find(','), list.size()) : list.size();
            const auto [key, value] = key_and_value(unquoted(list.substr(0, end)));
            read_setting(key, value);
            list.remove_prefix(std::min(end + 1, list.size()));
        }
    }

    void read_setting(std::string_view key, std::string_view value, bool stands_alone = false) {
        if (key.empty()) throw InputError("read a setting", "write it as KEY = VALUE");
        for (const auto& [earlier_key, earlier_value] : seen_) {
            if (same_name(key, earlier_key) && !same_name(value, earlier_value))
                throw InputError(fmt::format("set {} to '{}'", key, value),
                                 fmt::format("an earlier line sets it to '{}'", earlier_value));
        }
        seen_.emplace(key, value);

        // `field` is both an option, which names a file, and one of flow's parameters.
        const bool is_flows_field = same_name(key, "field") && value.find_first_of("./") == npos;
        // Release 0.1 lacked these options, and so a live kernel's sliders may have their names.
        const bool is_slider = has_kernel_ && (same_name(key, "frame") || same_name(key, "time-axis") ||
                                               same_name(key, "transpose"));
        if (is_flows_field || is_slider || !read_option(key, value, stands_alone))
            parameters.push_back({fmt::format("{}={}", key, value), place_});
    }

    /// Returns false if the key names no option.
    bool read_option(std::string_view key, std::string_view value, bool stands_alone) {
        for (const auto& [name, member] : text_options) {
            if (!same_name(key, name)) continue;
            require_readable(name, value);
            options.*member = value;
            return true;
        }
        for (const auto& [name, member] : file_options) {
            if (!same_name(key, name)) continue;
            options.file.*member = value;
            return true;
        }
        for (const auto& [name, member] : switches) {
            if (!same_name(key, name)) continue;
            options.*member =
                stands_alone || Parameter::toggle(std::string(name), false, "").parse(value) != 0;
            return true;
        }
        if (same_name(key, "transpose")) {
            options.file.transpose =
                stands_alone || Parameter::toggle("transpose", false, "").parse(value) != 0;
        } else if (same_name(key, "ui-scale")) {
            options.ui_scale = static_cast<float>(Parameter::number("ui-scale", 1, 0.5, 4, "").parse(value));
        } else {
            return false;
        }
        return true;
    }

    bool has_kernel_;
    std::string place_;
    std::map<std::string, std::string> seen_;
};

std::vector<std::string_view> lines_without_comments(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(without_comment(text.substr(0, end)));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return lines;
}

void fill_gaps(RunOptions& options, RunOptions& stored) {
    for (const auto& [name, member] : text_options) {
        if (!(options.*member)) (options.*member).swap(stored.*member);
    }
    for (const auto& [name, member] : switches) options.*member = options.*member || stored.*member;
    for (const auto& [name, member] : file_options) {
        if (!(options.file.*member)) (options.file.*member).swap(stored.file.*member);
    }
    options.file.transpose = options.file.transpose || stored.file.transpose;
    if (!options.ui_scale) options.ui_scale = stored.ui_scale;
}

}  // namespace

std::vector<ConfigParameter> read_config(const std::filesystem::path& path, RunOptions& options) {
    return read_config(path, read_small_text_file(path, "the config file"), options);
}

std::vector<ConfigParameter> read_config(const std::filesystem::path& path, std::string_view text,
                                         RunOptions& options) {
    const std::vector<std::string_view> lines = lines_without_comments(text);
    const auto names_a_kernel = [](std::string_view line) {
        const auto [key, value] = key_and_value(line);
        return same_name(key, "kernel");
    };
    Reader reader(options.kernel || std::ranges::any_of(lines, names_a_kernel));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string place = fmt::format("line {} of '{}'", i + 1, path.string());
        try {
            if (!lines[i].empty()) reader.read_line(lines[i], place);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{} in {}", error.action(), place), error.cause());
        }
    }

    RunOptions& stored = reader.options;
    if (stored.count && stored.from)
        throw InputError(fmt::format("use the config file '{}'", path.string()),
                         "it has both count and from");
    if (options.scene && stored.scene && !same_name(*options.scene, *stored.scene) &&
        !reader.parameters.empty()) {
        throw InputError(fmt::format("run {} with the config file '{}'", *options.scene, path.string()),
                         fmt::format("its parameters are for {}", *stored.scene));
    }
    for (ConfigParameter& line : reader.parameters) line.yields_to_preset = options.preset.has_value();
    if (options.preset) stored.field.reset();
    if (options.count) stored.from.reset();
    if (options.from) stored.count.reset();
    for (RunOptions::Text* file : {&stored.from, &stored.field, &stored.resume, &stored.kernel}) {
        if (*file && !(*file)->empty()) *file = (path.parent_path() / **file).string();
    }
    fill_gaps(options, stored);
    return reader.parameters;
}

}  // namespace mote::app
