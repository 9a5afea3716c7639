#include <algorithm>

#include <mote/watch/good_run.hpp>

namespace mote::watching {
namespace {

std::filesystem::path folder_of_good_run(const Settings& settings) {
    const std::filesystem::path& folder = settings.against;
    if (settings.rank && CallLog::is_in(folder / settings.rank->folder_name()))
        return folder / settings.rank->folder_name();
    if (!CallLog::is_in(folder))
        throw InputError("compare with '" + folder.string() + '\'',
                         "it has no log of calls; give the folder in which a good run was recorded");
    return folder;
}

}  // namespace

GoodRun::GoodRun(const Settings& settings) : path_(settings.against), log_(folder_of_good_run(settings)) {}

std::optional<GoodRun::Cursor> GoodRun::cursor_for(std::string_view name) const {
    const auto found = log_.calls().find(name);
    return found == log_.calls().end() ? std::nullopt : std::optional(Cursor(found->second));
}

const CallLog::Entry* GoodRun::Cursor::next_at(std::uint64_t step) {
    times_asked_.resize(entries_.size());
    const auto first = static_cast<std::size_t>(
        std::ranges::lower_bound(entries_, step, {}, &CallLog::Entry::step) - entries_.begin());
    if (first == entries_.size() || entries_[first].step != step) return nullptr;
    const std::size_t index = first + times_asked_[first]++;
    return index < entries_.size() && entries_[index].step == step ? &entries_[index] : nullptr;
}

}  // namespace mote::watching
