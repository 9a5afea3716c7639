#pragma once

// The log in which a watched program keeps a checksum and a summary of every call. docs/files.md describes
// the format.

#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include <mote/core/detail/number.hpp>

namespace mote {

/// Summarises one field of a buffer. The minimum, the maximum and the mean cover only its finite values.
struct FieldSummary {
    detail::Word least = 0;
    detail::Word greatest = 0;
    double mean = 0;
    std::uint64_t not_finite = 0;
};

/// What the log says about one call, apart from its summaries.
struct LoggedCall {
    std::uint64_t order = 0;  ///< its place among the calls under all names, from 1
    std::uint64_t step = 0;
    std::uint64_t count = 0;
    std::uint64_t checksum = 0;
};

/// The fields and the summaries of one call.
struct CallSummary {
    std::uint64_t count = 0;
    std::vector<Field> fields;
    std::vector<FieldSummary> summaries;
};

/// The contents of a log, read into memory.
class CallLog {
public:
    static constexpr const char* file_name = "calls.bin";
    static constexpr std::string_view signature = "mote calls 1\n";

    struct Entry : LoggedCall {
        std::size_t declaration = 0;  ///< the index of its fields' declaration
        std::size_t offset = 0;       ///< where its summaries are in the file
    };
    using Entries = std::vector<Entry>;

    static bool is_in(const std::filesystem::path& folder);
    /// Reads the log of a recording, or throws an InputError. A last record that is cut short is left out.
    explicit CallLog(const std::filesystem::path& folder);

    /// Returns the calls under each name, sorted by step. Calls that repeat a step are in their own order.
    [[nodiscard]] const std::map<std::string, Entries, std::less<>>& calls() const { return calls_; }
    [[nodiscard]] const std::vector<Field>& fields_of(const Entry& entry) const {
        return declarations_.at(entry.declaration).fields;
    }
    [[nodiscard]] CallSummary summary_of(const Entry& entry) const;

    /// Appends a record that declares a name with its fields. Such records are numbered from 1.
    static void append_declaration(std::string& log, std::string_view name, const std::vector<Field>& fields);
    static void append_call(std::string& log, std::size_t declaration, const LoggedCall& call,
                            const std::vector<Field>& fields, std::span<const FieldSummary> summaries);

private:
    struct Declaration {
        std::string name;
        std::vector<Field> fields;
    };
    void parse();

    std::string bytes_;
    std::vector<Declaration> declarations_;
    std::map<std::string, Entries, std::less<>> calls_;
};

/// Returns a phrase for the first figure in which two summaries disagree, such as "the mean of x is 1 and 2",
/// or nothing if all agree. The tolerances are those of `mote diff`.
std::optional<std::string> summary_difference(const CallSummary& a, const CallSummary& b, double absolute = 0,
                                              double relative = 0);

}  // namespace mote
