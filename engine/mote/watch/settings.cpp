#include <array>
#include <cstdlib>

#include <mote/core/detail/names.hpp>
#include <mote/io/quantities.hpp>
#include <mote/watch/settings.hpp>

namespace mote::watching {
namespace {

bool parse_switch(std::string_view text) {
    constexpr std::array words{"off", "on", "0", "1", "no", "yes", "false", "true"};
    return detail::find_name("switch", text, words) % 2 == 1;
}

std::pair<std::uint64_t, std::uint64_t> parse_steps(std::string_view text) {
    const std::size_t mark = text.find_first_of(":-", 1);
    const std::uint64_t first = parse_whole("a step", detail::trimmed(text.substr(0, mark)), 0, INT64_MAX);
    if (mark == std::string_view::npos) return {first, first};
    return {first, parse_whole("the last step", detail::trimmed(text.substr(mark + 1)), first, INT64_MAX)};
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

std::optional<Rank> Rank::from_environment() {
    struct Launcher {
        const char* rank;
        const char* size;
        std::vector<const char*> job;
    };
    // One launcher often runs inside another, so the innermost comes first.
    for (const Launcher& launcher : std::initializer_list<Launcher>{
             {"RANK", "WORLD_SIZE", {"TORCHELASTIC_RUN_ID", "MASTER_PORT"}},
             {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE"}},
             {"PMI_RANK", "PMI_SIZE", {"SLURM_JOB_ID"}},
             {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
             {"SLURM_PROCID", "SLURM_NTASKS", {"SLURM_JOB_ID"}}}) {
        Rank rank;
        std::uint64_t size = 0;
        if (!detail::parses(variable(launcher.rank), rank.number) ||
            !detail::parses(variable(launcher.size), size))
            continue;
        if (size < 2) return std::nullopt;
        rank.size = size;
        for (const char* name : launcher.job) {
            if (const std::string part = variable(name); !part.empty())
                rank.job += (rank.job.empty() ? "" : "-") + part;
        }
        return rank;
    }
    return std::nullopt;
}

Settings Settings::from_environment(const std::function<void(const std::string&)>& warn) {
    Settings settings;
    const auto read = [&](const char* name, const std::function<void(std::string_view)>& take) {
        const char* value = std::getenv(name);
        if (value == nullptr) return;
        std::string_view text = value;
        if (text.ends_with('\r')) text.remove_suffix(1);  // a script may have Windows line endings
        try {
            if (text = detail::trimmed(text); !text.empty()) take(text);
        } catch (const InputError& error) {
            warn(detail::text(name, " is ignored: ", error.summary()));
        }
    };
    read("MOTE_WATCH", [&](auto text) { settings.is_on = parse_switch(text); });
    if (!settings.is_on) return settings;
    read("MOTE_WATCH_DIR", [&](auto text) { settings.folder = text; });
    read("MOTE_WATCH_EVERY",
         [&](auto text) { settings.every = parse_whole("a number of calls", text, 0, 1'000'000'000'000); });
    read("MOTE_WATCH_DISK", [&](auto text) { settings.disk_bytes = parse_bytes(text); });
    read("MOTE_WATCH_MEMORY", [&](auto text) { settings.memory_bytes = parse_bytes(text); });
    read("MOTE_WATCH_CONDITION", [&](auto text) { settings.conditions = ConditionList(text); });
    read("MOTE_WATCH_THEN", [&](auto text) {
        constexpr std::array names{"continue", "throw", "trap", "pause", "go_on", "throw_error"};
        settings.then = static_cast<Then>(detail::find_name("reaction", text, names) % 4);
    });
    read("MOTE_WATCH_BLOCKING", [&](auto text) { settings.blocking = parse_switch(text); });
    read("MOTE_WATCH_KEEP_ALL", [&](auto text) { settings.keep_all = parse_switch(text); });
    read("MOTE_WATCH_STEPS", [&](auto text) { settings.wanted_steps = parse_steps(text); });
    read("MOTE_WATCH_AGAINST", [&](auto text) { settings.against = text; });
    read("MOTE_WATCH_PAUSE", [&](auto text) { settings.waits_for_a_viewer = parse_switch(text); });
    settings.rank = Rank::from_environment();
    return settings;
}

WatchOptions Settings::applied_to(std::string_view name, WatchOptions options) const {
    if (const std::optional<std::string_view> condition = conditions.for_name(name))
        options.condition = condition;
    options.then = then.value_or(options.then);
    options.blocking = blocking.value_or(options.blocking);
    options.keep_all = keep_all.value_or(options.keep_all);
    return options;
}

}  // namespace mote::watching
