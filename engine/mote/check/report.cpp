#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include <mote/check/report.hpp>
#include <mote/core/detail/text.hpp>

// The layer may be linked with an older libstdc++ than it was compiled with, as it is from a wheel. That
// lacks some helpers of std::string, so the layer brings its own.
template class std::basic_string<char>;  // NOLINT(bugprone-std-namespace-modification)

namespace mote::check {
namespace {

/// Prints a finding in the form of a compiler's error, which editors can jump to.
void print(const Finding& finding) {
    const auto& [rule, place, message] = finding;
    const std::string text = detail::text(
        place.file.empty() ? "(compile with -g to see the line)" : detail::text(place.file, ':', place.line),
        ": mote-check: ", message, " [", rule.name, "]\n  rule:   ", rule.statement,
        "\n  remedy: ", rule.remedy, '\n');
    std::fputs(text.c_str(), stderr);
}

struct Reports {
    std::mutex mutex;
    void (*listener)(const Finding&) = print;
    std::set<std::pair<std::string_view, CallSite>> sites;
    std::set<std::string> lines;
    std::size_t count = 0;
};

/// Returns the reports. They are never destroyed, since a program's static destructors may break rules too.
Reports& reports() {
    static Reports& all = *new Reports;
    return all;
}

}  // namespace

void report(const Rule& rule, const CallSite& site, std::string message, const CallSite* earlier) {
    const std::scoped_lock lock(reports().mutex);
    if (!reports().sites.emplace(rule.name, site).second) return;
    const SourceLine place = site.source_line();
    const bool is_new = reports().lines.insert(detail::text(rule.name, place.file, place.line)).second;
    if (!is_new && !place.file.empty()) return;
    if (const std::size_t gap = message.find("{}"); earlier != nullptr && gap != std::string::npos)
        message.replace(gap, 2, earlier->source_line().text());
    ++reports().count;
    reports().listener({rule, place, std::move(message)});
    if (const char* stop = std::getenv("MOTE_CHECK_ABORT"); stop != nullptr && std::string_view(stop) == "1")
        std::abort();
}

void report_to(void (*listener)(const Finding&)) {
    reports().listener = listener;
}

std::size_t finding_count() {
    return reports().count;
}

}  // namespace mote::check
