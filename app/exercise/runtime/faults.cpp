#include "exercise/runtime/faults.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>

#include <mote/check/report.hpp>

#include "exercise/run_files.hpp"

namespace mote::exercise {
namespace {

void append_finding(std::string_view rule, int line, std::string message) {
    std::ranges::replace(message, '\n', ' ');
    std::ofstream(run_files::findings, std::ios::app) << rule << ' ' << line << ' ' << message << '\n';
}

/// Writes a finding down with its rule, and without the remedy, which would give the solution away.
void write_finding(const check::Finding& finding) {
    const std::string rule(finding.rule.statement);
    append_finding(finding.rule.name, finding.place.line, finding.message + (rule.empty() ? "" : " " + rule));
}

/// Finds the line of a crash. That is not safe in a signal handler, but the program is lost anyway, and the
/// check's time limit ends it if it hangs.
void report_crash(int signal, siginfo_t* info, void* /*context*/) {
    std::string cause = explain_crash != nullptr && signal == SIGSEGV ? explain_crash(info->si_addr) : "";
    if (cause.empty()) cause = std::string("The program crashed: ") + strsignal(signal) + '.';
    end_with_fault("crash", cause);
}

[[gnu::constructor(102)]] void listen() {
    check::report_to(write_finding);
    struct sigaction action{};
    action.sa_sigaction = report_crash;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaction(signal, &action, nullptr);
}

}  // namespace

void report_fault(const char* rule, std::string message) {
    check::report({rule, "", ""}, MOTE_CALLER, std::move(message));
}

void end_with_fault(const char* rule, std::string message) {
    report_fault(rule, std::move(message));
    std::fflush(nullptr);
    _exit(1);
}

void end_for_want_of(const char* what) {
    append_finding(run_files::machine_cannot, 0, what);
    _exit(1);
}

}  // namespace mote::exercise
