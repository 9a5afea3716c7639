#pragma once

#include <mote/io/call_log.hpp>
#include <mote/watch/settings.hpp>

namespace mote::watching {

/// The log of the run that MOTE_WATCH_AGAINST names, with which each call is compared.
class GoodRun {
public:
    /// Reads the log, or that of the same rank. Throws an InputError if there is none.
    explicit GoodRun(const Settings& settings);

    /// Steps through the good run's calls under one name, as this run makes its own.
    class Cursor {
    public:
        explicit Cursor(const CallLog::Entries& entries) : entries_(entries) {}
        /// Returns the good run's call at a step, or null. A step that is asked for again gives its next
        /// call.
        const CallLog::Entry* next_at(std::uint64_t step);

    private:
        std::span<const CallLog::Entry> entries_;
        std::vector<std::uint32_t> times_asked_;  // for each step, at the index of its first entry
    };
    [[nodiscard]] std::optional<Cursor> cursor_for(std::string_view name) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] CallSummary summary_of(const CallLog::Entry& entry) const { return log_.summary_of(entry); }

private:
    std::filesystem::path path_;
    CallLog log_;
};

}  // namespace mote::watching
