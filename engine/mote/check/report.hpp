#pragma once

#include <mote/check/call_site.hpp>
#include <mote/check/rules.hpp>

namespace mote::check {

struct Finding {
    Rule rule;
    SourceLine place;
    std::string message;  ///< A sentence that says what happened.
};

/// Reports a broken rule, once for each rule and line. "{}" in the message stands for the line of `earlier`.
void report(const Rule& rule, const CallSite& site, std::string message, const CallSite* earlier = nullptr);

/// Sends the findings to `listener`, in place of standard error.
void report_to(void (*listener)(const Finding&));

/// Returns how many findings there have been.
std::size_t finding_count();

}  // namespace mote::check
